import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { SCRIPT } from '../support/host';
import { CLI, COPY, sampleHost, SOURCE } from '../support/scenario';

/** Has the script note its arguments and environment, and then do `more`. */
function watchedHost(more = '') {
  const host = sampleHost();
  host.edit(SCRIPT, (text) =>
    text.replace('main() {', () => `main() {\n  echo "args=$# node=\${ELECTRON_RUN_AS_NODE-}" >"$HOME/ran"\n  ${more}`),
  );
  host.commitChange();
  return host;
}

test('deploy previews, runs the script with no flag of ours, and checks', () => {
  const host = watchedHost();
  host.env.ELECTRON_RUN_AS_NODE = '1';
  const { status, stdout } = host.cli('deploy', '--force');
  expect(stdout).toMatch(/update +~\/.agent\/scripts\/heartbeat.py.*files deployed.*7 entries in sync/s);
  expect([status, host.read('~/ran')]).toEqual([0, 'args=0 node=\n']);
});

test('a dry run never starts the script, and writes nothing', () => {
  const host = watchedHost();
  expect(host.json('deploy', '--dry-run')).toMatchObject({ ok: true, changes: [{ action: 'update', source: SOURCE }] });
  expect([host.exists('~/ran'), host.exists('~/.local')]).toEqual([false, false]);
});

test("with --format json, the script's output stays off stdout", () => {
  expect(watchedHost().json('deploy')).toMatchObject({ ok: true, scriptExitCode: 0 });
});

test.each([
  ['a host edit', (host) => host.append(COPY, '# mine\n'), ['--working-tree']],
  ['uncommitted work', (host) => host.append('ops/paths.py', '# dirty\n'), ['--force']],
  ['an untracked file in a plugin', (host) => host.write('plugins/guard/new.py', ''), ['--force']],
  [
    "an edit to the copy of a line that can't be evaluated",
    (host) => {
      host.edit(SCRIPT, (text) =>
        text.replace('scripts/heartbeat.py', () => 'scripts/$(echo heartbeat | rev | rev).py'),
      );
      host.append(COPY, '# mine\n');
    },
    ['--working-tree'],
  ],
  [
    'a plugin that links into the repo, with a lock',
    (host) => {
      host.configure({
        files: [{ source: 'plugins/guard/__init__.py', dest: '~/.hermes/plugins/guard/__init__.py', lock: true }],
      });
      host.link('~/.hermes/plugins/guard', 'plugins/guard');
    },
    ['--force'],
  ],
  ['an uncommitted command', (host) => host.configure({ deploy: { command: ['sh', '-c', ': >~/ran'] } }), ['--force']],
  ['an uncommitted script', (host) => host.append(SCRIPT, '# dirty\n'), ['--force']],
  ['a link into the repo', (host) => host.link(COPY, SOURCE), ['--force', '--working-tree']],
  [
    "an agent's memory",
    (host) => host.register('register ops/schema.sql ~/.hermes/memories/MEMORY.md'),
    ['--force', '--working-tree'],
  ],
  [
    "another run's marker",
    (host) => host.write('~/.agent/state/deploy-in-progress', new Date().toISOString()),
    ['--force'],
  ],
])('it refuses over %s', (_, arrange, otherFlags) => {
  const host = watchedHost();
  arrange(host);
  expect(host.cli('deploy', ...otherFlags)).toMatchObject({ status: 1, stdout: expect.stringContaining('Refused') });
  expect(host.exists('~/ran')).toBe(false);
});

test('--force backs up the edit, and orphans are backed up in case the script removes them', () => {
  const host = watchedHost('rm "$AGENT_HOME/scripts/stray.sh"');
  host.append(COPY, '# my edit\n');
  host.write('~/.agent/scripts/stray.sh', '# my stray\n');
  expect(host.cli('deploy', '--force').status).toBe(0);
  expect([host.hasBackupWith('# my edit'), host.hasBackupWith('# my stray')]).toEqual([true, true]);
  expect(host.cli('rollback')).toMatchObject({ status: 1, stdout: expect.stringContaining("can't be rolled back") });
});

test('--working-tree ships uncommitted work, but never to a locked copy', () => {
  const host = sampleHost({ helper: true });
  host.append('ops/hooks/pre-commit', '# dirty\n');
  expect(host.cli('deploy', '--working-tree').stdout).toContain('a locked copy never comes from the working tree');
  host.git('checkout', '.');
  host.append(SOURCE, '# dirty\n');
  host.cli('deploy', '--working-tree');
  expect(host.read(COPY)).toContain('# dirty');
});

test.each([
  ['exits 0 having done nothing', 'exit 0', 1],
  ['exits 2 having done all', "trap 'exit 2' EXIT", 0],
])('our own check decides where the script %s', (_, more, expected) => {
  expect(watchedHost(more).cli('deploy').status).toBe(expected);
});

test('a signal reaches the script, and its marker is cleared', async () => {
  const host = watchedHost(
    'date -u +%FT%TZ >"$AGENT_HOME/state/deploy-in-progress"; touch "$HOME/waiting"; exec sleep 30',
  );
  const child = spawn(process.execPath, [CLI, 'deploy'], { cwd: host.repo, env: host.env, stdio: 'ignore' });
  await expect.poll(() => host.exists('~/waiting')).toBe(true);
  expect(host.cli('deploy').stdout).toContain(`pid ${child.pid}`);
  expect(host.json('status').deploying).toBe(true);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([1, null]);
  expect(await host.verdicts()).toEqual(['warning drift/behind']);
});

test('--force backs up the file that a linked dest leads to', () => {
  const host = watchedHost();
  host.write('~/mine.py', '# my own\n');
  host.link(COPY, '~/mine.py');
  host.cli('deploy', '--force');
  expect(host.hasBackupWith('# my own')).toBe(true);
});

test('a deploy that was killed after a backup, while the script ran, does not block the next', () => {
  const host = watchedHost('[ ! -f "$HOME/stop" ] || { kill -9 $PPID; exit; }');
  host.write('~/.agent/scripts/old.sh', '# only on the host\n');
  host.write('~/stop', '');
  expect(host.cli('deploy').status).toBeNull();
  host.remove('~/stop');
  expect(host.cli('deploy')).toMatchObject({ status: 0, stderr: '' });
  expect(host.hasBackupWith('# only on the host')).toBe(true);
});
