import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { AGENT, SudoHost } from '../../support/sudo-host';
import { LOCK_HELPER } from '../../support/update-script';

const HELPER = '/usr/local/sbin/agent-lock';
const TARGETS = ['~/.hermes/plugins/guard/__init__.py', '~/.agent/hooks'];
export const HOST_EDIT = '# edited on the host';
export const ORPHAN = '# only on the host';

/**
 * A locked host with one pending change of each kind: a locked file, a new file in a locked directory, a host edit,
 * a new directory, a link to convert and an orphan.
 */
export async function hostWithPendingChanges() {
  const host = await SudoHost.start();
  const helper = LOCK_HELPER.replace('hooks/pre-commit"', 'hooks"');
  host.install(HELPER, helper);
  host.grant(`${AGENT} ALL=(root) NOPASSWD: ${HELPER} lock, ${HELPER} status, ${HELPER} unlock --deploy\n`);
  fs.copyFileSync(path.resolve('test/deploy/faults/inject.cjs'), `${host.directory}/inject.cjs`);
  fs.chmodSync(`${host.directory}/inject.cjs`, 0o644);

  host.write('agent-lock', helper, 0o755);
  for (const file of ['guard.py', 'hooks/pre-commit', 'bin/edited.sh', 'bin/linked.sh'])
    host.write(file, `# ${file}\n`);
  const files = [
    { source: 'guard.py', dest: TARGETS[0] },
    { source: 'hooks/', dest: TARGETS[1] },
    { source: 'bin/', dest: '~/.agent/bin/' },
  ];
  host.configure({ files, orphans: [{ dir: '~/.agent/bin' }] });
  host.commit();
  expect(host.cli('deploy').status).toBe(0);

  host.write('hooks/post-merge', '# new\n');
  host.write('bin/new/job.py', '# new\n');
  host.commitChange('guard.py');
  host.append('~/.agent/bin/edited.sh', `${HOST_EDIT}\n`);
  host.write('~/.agent/bin/stray.sh', `${ORPHAN}\n`);
  host.run('ln', '-sf', host.path('bin/linked.sh'), host.path('~/.agent/bin/linked.sh'));
  return host;
}

/** `struck` is false where the command ended before that step. */
export function withFault(host, fault: string, step: number | string, args: string[], faultPath = '') {
  const [node, cli] = host.driftlock;
  const env = [`FAULT=${fault}`, `FAULT_STEP=${step}`, `FAULT_PATH=${faultPath && host.path(faultPath)}`];
  const result = host.asAgent('env', ...env, node, '--require', `${host.directory}/inject.cjs`, cli, ...args);
  return { ...result, struck: result.stderr.includes('fault at') };
}

const everyPath = (host) =>
  fs.readdirSync(host.home, { recursive: true, encoding: 'utf8' }).filter((name) => !name.startsWith('agent-ops'));

/** The mode and bytes of each deployed file, and the target of each link. */
export function snapshot(host): Record<string, string> {
  const names = everyPath(host).filter((name) => !/^\.(local|cache)|\.driftlock-/.test(name));
  return Object.fromEntries(
    names.flatMap((name) => {
      const stat = fs.lstatSync(host.path(`~/${name}`));
      if (stat.isDirectory()) return [];
      return [
        [
          name,
          stat.isSymbolicLink() ? fs.readlinkSync(host.path(`~/${name}`)) : `${stat.mode} ${host.read(`~/${name}`)}`,
        ],
      ];
    }),
  );
}

/** Whatever shows that a run is not over: a missing lock, a temporary file, a journal. */
export function looseEnds(host): string[] {
  const flags = host.asRoot('lsattr', '-d', ...TARGETS.map((target) => host.path(target))).stdout;
  const unlocked = TARGETS.filter((_, i) => !/^\S*i/.test(flags.split('\n')[i] ?? ''));
  return [...unlocked, ...everyPath(host).filter((name) => /\.driftlock-|journal/.test(name))];
}
