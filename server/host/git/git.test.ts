import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configuredHost } from '../../../test/support/scenario';
import { findProgram } from '../../../test/support/programs';
import { Git } from './git';

function hostWith(files: Record<string, string | Buffer> = {}) {
  return configuredHost({ files: [{ source: 'job.sh', dest: '~/job.sh' }] }, { 'job.sh': 'echo private\n', ...files });
}

/** Test files share a process, so a spy on a global also sees what earlier ones left running. This keeps only `work`'s calls. */
async function callsMadeBy(work: () => Promise<unknown>, owner, method: string) {
  const [inWork, real, calls] = [new AsyncLocalStorage(), owner[method], []];
  const spy = vi.spyOn(owner, method).mockImplementation((...args) => {
    if (inWork.getStore()) calls.push(args);
    return real.apply(owner, args);
  });
  await inWork.run(true, work).finally(() => {
    spy.mockRestore();
    inWork.disable();
  });
  return calls;
}

test('bytes go in and come out unchanged, and no input is an empty input', async () => {
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, i) => i % 256));
  const host = hostWith({ 'data.bin': bytes });
  const git = new Git(host.repo, host.env);
  expect((await git.bytes(['cat-file', 'blob', 'HEAD:data.bin'])).equals(bytes)).toBe(true);
  expect(await git.text(['cat-file', '--batch-check'], 'HEAD:café\n')).toBe('HEAD:café missing\n');
  expect([await git.text(['cat-file', '--batch'], ''), await git.text(['cat-file', '--batch'])]).toEqual(['', '']);
});

test('a command that prints nothing gives its exit code without waiting on a timer', async () => {
  const host = hostWith();
  const git = new Git(host.repo, host.env);
  const askQuietly = () => git.try(['rev-parse', '--verify', '--quiet', 'absent']);
  expect(await askQuietly()).toEqual({ exitCode: 1, stdout: Buffer.alloc(0), stderr: '' });
  expect(await callsMadeBy(askQuietly, globalThis, 'setTimeout')).toEqual([]);
});

test('output that arrives after git has exited is not lost', async () => {
  const host = hostWith();
  host.git('config', 'alias.late', '!(sleep 0.2; echo out; echo error >&2) & exit 3');
  const result = await new Git(host.repo, host.env).try(['late']);
  expect(result).toEqual({ exitCode: 3, stdout: Buffer.from('out\n'), stderr: 'error' });
});

test('no call races a promise that outlives it, which would keep that call in memory', async () => {
  const host = hostWith();
  const git = new Git(host.repo, host.env);
  const askTwice = () => git.try(['version']).then(() => git.try(['version']));
  const raced = (await callsMadeBy(askTwice, Promise, 'race')).flatMap(([promises]) => [...promises]);
  expect(raced.length).toBeGreaterThan(0);
  expect(new Set(raced).size).toBe(raced.length);
});

test("any environment is accepted, its settings reach git, and they don't outrank the read-only ones", async () => {
  const host = hostWith();
  const programs = 'EDITOR VISUAL PAGER GIT_EDITOR GIT_PAGER GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS';
  const warn = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warn.mockRestore());
  const git = new Git(host.repo, {
    ...host.env,
    ...Object.fromEntries(programs.split(' ').map((name) => [name, 'false'])),
    PREFIX: '/usr',
    git_unknown: '1',
    GIT_DIR: '/nowhere',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_PARAMETERS: "'alias.one=log' 'core.hooksPath=hooks'",
    GIT_CONFIG_COUNT: '3',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: '*',
    GIT_CONFIG_KEY_1: 'credential.helper',
    GIT_CONFIG_VALUE_1: 'store',
    GIT_CONFIG_KEY_2: 'core.fsmonitor',
    GIT_CONFIG_VALUE_2: 'true',
  });
  const keys = ['alias.one', 'safe.directory', 'credential.helper', 'core.hooksPath', 'core.fsmonitor'];
  const values = await Promise.all(keys.map((key) => git.text(['config', '--get', key])));
  expect(values.join('')).toBe('log\n*\nstore\n/dev/null\nfalse\n');
  expect(await git.fields(['ls-files', '-z', 'job.sh'])).toEqual(['job.sh']);
  expect(warn).not.toHaveBeenCalled();
});

test('files may be named like the options that simple-git refuses', async () => {
  const names = ['--', '--exec', '--template', '--upload-pack=x', '-c'];
  const host = hostWith(Object.fromEntries(names.map((name) => [name, 'text'])));
  expect(await new Git(host.repo, host.env).fields(['ls-files', '-z', '--', ...names])).toEqual(names);
});

test('a missing directory and a missing git are told apart', async () => {
  const host = hostWith();
  await expect(new Git(`${host.repo}/gone`, host.env).text(['status'])).rejects.toThrow(
    `cannot change to '${host.repo}/gone': No such file or directory`,
  );
  expect(await new Git(host.repo, { PATH: '/nowhere' }).try(['status'])).toMatchObject({
    exitCode: undefined,
    stderr: 'git was not found',
  });
});

test('DEBUG does not make the CLI log what git prints', () => {
  const host = hostWith();
  host.env.DEBUG = '*';
  expect(host.cli('deploy')).toMatchObject({ status: 0, stderr: '' });
});

test("simple-git is in the CLI's bundle, and not in the hook's", () => {
  const holdsIt = (bundle: string) => fs.readFileSync(bundle, 'utf8').includes('Cannot use simple-git');
  expect([holdsIt('dist/main.js'), holdsIt('dist/hook.js')]).toEqual([true, false]);
});

/** Like an old git, the stand-in prints an option of `rev-parse` that it does not know, and goes on. */
function hostWithGitLacking(option: string) {
  const host = hostWith();
  host.write('ops/.keep', '');
  const script = `#!/bin/sh
for word; do shift; case $word in ${option}*) word=--unknown-option ;; esac; set -- "$@" "$word"; done
exec ${findProgram('git')} "$@"
`;
  host.write('~/bin/git', script, 0o755);
  host.env.PATH = `${host.path('~/bin')}:${host.env.PATH}`;
  return host;
}

test('git 2.30, which lacks --path-format, works, also from a folder of the repo', () => {
  const host = hostWithGitLacking('--path-format');
  expect([host.cli('-C', 'ops', 'deploy').status, host.stateOf('~/job.sh')]).toEqual([0, 'in-sync']);
});

test('a git that is too old is told by the version that is needed', () => {
  expect(hostWithGitLacking('--show-object-format').cli('status')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git 2.25 or later'),
  });
});
