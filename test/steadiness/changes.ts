import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { SCRIPT } from '../support/host';
import { sampleHost, type Scenario } from '../support/scenario';

export type Pick = <T>(choices: readonly T[]) => T;

const JOBS = ['a/one.py', 'a/two.py', 'a/deep/three.sh', 'b/four.sh', 'b/five.py', 'b/notes.txt'];
const COPIES = [...JOBS.map((job) => `~/.agent/scripts/${job}`), '~/.agent/scripts/paths.py', '~/.agent/db/schema.sql'];
const COPY_DIRECTORIES = ['~/.agent/scripts/a', '~/.agent/scripts/a/deep', '~/.agent/scripts', '~/.agent', '~/.hermes'];
const LOCKED = '~/locked/policy.txt';
const BODIES = ['', 'import two\n', 'import spare\n', 'import pickle; pickle.loads(x)\n', 'local x=1\n', '# note\n'];

const registerLine = (job: string) => `register "jobs/${job}" "\${AGENT_HOME}/scripts/${job}"`;

export function soakHost(): Scenario {
  const host = sampleHost();
  for (const job of [...JOBS, 'a/spare.py']) host.write(`jobs/${job}`, `# ${job}\n`);
  host.register(...JOBS.map(registerLine));
  host.write('policy.txt', 'deny\n');
  host.write(LOCKED, 'deny\n', 0o444);
  host.configure({ files: [{ source: 'policy.txt', dest: LOCKED, lock: true }] });
  host.commit();
  host.runScript();
  host.git('branch', 'side');
  return host;
}

/** What people, agents and scripts do to a host. One that the host's state does not allow is no change. */
export function changesTo(host: Scenario, pick: Pick): Record<string, () => void> {
  let serial = 0;
  const fresh = () => `# ${++serial}\n`;
  const run = (command: string, ...args: string[]) => spawnSync(command, args, { cwd: host.repo, env: host.env });
  const present = (files: string[]) => files.filter((file) => fs.existsSync(host.path(file)));
  const onOneOf = (files: string[], change: (file: string) => void) => () => {
    if (present(files).length > 0) change(pick(present(files)));
  };
  const sources = JOBS.map((job) => `jobs/${job}`);
  const move = (from: string, to: string) => {
    host.remove(to);
    fs.renameSync(host.path(from), host.path(to));
  };
  const toggle = (file: string) => {
    const [from, to] = host.exists(file)
      ? [file, file.replace(/(\.\w+)?$/, '_old$1')]
      : [file.replace(/(\.\w+)?$/, '_old$1'), file];
    if (host.exists(from)) move(from, to);
  };

  return {
    'edit a source': onOneOf(sources, (file) => host.write(file, pick(BODIES) + fresh())),
    'edit a copy': onOneOf(COPIES, (file) => host.append(file, fresh())),
    'edit a copy and put its time back': onOneOf(COPIES, (file) => {
      const { atime, mtime } = fs.statSync(host.path(file));
      host.edit(file, (text) => text.replace(/.(?=\n$)/, pick(['x', 'y', 'z'])));
      fs.utimesSync(host.path(file), atime, mtime);
    }),
    'replace a copy by a rename': onOneOf(COPIES, (file) => {
      host.write('~/staged', host.read(file) + pick(['', fresh()]), 0o755);
      move('~/staged', file);
    }),
    'chmod a copy': onOneOf(COPIES, (file) => fs.chmodSync(host.path(file), pick([0o644, 0o755, 0o777]))),
    'remove a copy': () => host.remove(pick(COPIES)),
    'rename a copy': () => toggle(pick(COPIES)),
    'link a copy': () => host.link(pick(COPIES), 'ops/schema.sql'),
    'rename a source': () => toggle(pick(sources)),
    'rename a folder of sources': () => toggle('jobs/b'),
    'stage all': () => run('git', 'add', '-A'),
    commit: () => host.commit(),
    'discard all work': () => run('git', 'reset', '--hard'),
    'switch branches': () => run('git', 'checkout', '-f', pick(['main', 'side'])),
    'pack refs': () => run('git', 'pack-refs', '--all'),
    'edit the map': () => {
      const line = registerLine(pick(JOBS));
      if (host.read(SCRIPT).includes(line)) host.edit(SCRIPT, (text) => text.replace(`\n${line}`, ''));
      else host.register(line);
    },
    'deploy by the script': () => {
      // The script would write through a link.
      for (const copy of COPIES)
        if (fs.lstatSync(host.path(copy), { throwIfNoEntry: false })?.isSymbolicLink()) host.remove(copy);
      run('bash', SCRIPT);
    },
    deploy: () =>
      host.cli(
        ...pick([
          ['deploy', '--builtin', '--force'],
          ['deploy', '--force', pick(COPIES)],
          ['rollback', '--force'],
          ['clean'],
        ]),
      ),
    'set a flag': () => run('chattr', pick(['+i', '-i']), host.path(LOCKED)),
    'remove a directory': () => host.remove(pick(COPY_DIRECTORIES)),
    'remove and remake a directory': onOneOf(COPY_DIRECTORIES, (directory) => {
      move(directory, '~/aside');
      run('cp', '-a', host.path('~/aside'), host.path(directory));
    }),
    'add an orphan': () =>
      host.write(path.join(pick(COPY_DIRECTORIES.slice(0, 3)), pick(['stray.sh', 'stray.py'])), fresh()),
    'set an agent option': () =>
      host.write('~/.hermes/config.yaml', `approvals:\n  mode: ${pick(['off', 'manual'])}\n`, 0o600),
  };
}
