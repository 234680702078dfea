import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, configuredHost } from '../../support/scenario';
import { snapshot } from './faulty-host';

const INJECT = path.resolve('test/deploy/faults/inject.cjs');

const scripts = (top, length, version) =>
  Object.fromEntries(
    Array.from({ length }, (_, i) => [`bin/${top}${i % 3}/${i % 2}/${i}.sh`, `echo ${version} ${i}\n`]),
  );

/** More changes than three waves hold: updates, and new files in new directories two deep. */
function hostWithManyChanges() {
  const host = configuredHost({ files: [{ source: 'bin/', dest: '~/bin/' }] }, scripts('old', 110, 1));
  host.cli('deploy');
  for (const [file, text] of Object.entries({ ...scripts('old', 110, 2), ...scripts('new', 220, 2) }))
    host.write(file, text);
  host.commit();
  return host;
}

const namesIn = (host) => host.run('find', host.path('~/bin')).split('\n').sort();

test.each([
  ['ENOSPC', 'in a late wave', { FAULT_STEP: '1200' }, 0],
  ['SIGINT', 'in a late wave', { FAULT_STEP: '1200' }, 0],
  ['ENOSPC', 'between two new directories', { FAULT_STEP: 'renameSync', dest: '~/bin/new2' }, 0],
  ['SIGKILL', 'between two new directories', { FAULT_STEP: 'renameSync', dest: '~/bin/new2' }, 2],
])('%s %s is undone, down to the directories', (FAULT, _, { FAULT_STEP, dest }, placed) => {
  const host = hostWithManyChanges();
  const before = [snapshot(host), namesIn(host)];
  const env = { ...host.env, FAULT, FAULT_STEP, FAULT_PATH: dest && host.path(dest) };
  const struck = spawnSync(process.execPath, ['--require', INJECT, CLI, 'deploy'], { cwd: host.repo, env });
  expect(String(struck.stderr)).toContain('fault at');
  expect(struck.status).not.toBe(0);
  expect([0, 1, 2].filter((i) => host.exists(`~/bin/new${i}`))).toHaveLength(placed);

  if (FAULT === 'SIGKILL') host.cli('clean');
  expect([snapshot(host), namesIn(host)]).toEqual(before);
});

test('waves fit in a limit of 256 open files', () => {
  const host = hostWithManyChanges();
  const limited = (command) => host.run('sh', '-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, CLI, command);
  expect(limited('deploy')).toContain('Deployed 330 changes');
  expect(limited('rollback')).toContain('Rolled back 330 changes');
});

test('sources on either side of each buffer size arrive byte for byte', () => {
  const sizes = [0, ...[1 << 18, 1 << 19, 1 << 20].flatMap((size) => [size - 1, size, size + 1])];
  const files = Object.fromEntries(sizes.map((size) => [`data/${size}.txt`, `${size}\n`.repeat(size).slice(0, size)]));
  const host = configuredHost({ files: [{ source: 'data/', dest: '~/data/' }] }, files);
  expect(host.cli('deploy').status).toBe(0);
  expect(Object.keys(files).filter((file) => host.read(`~/${file}`) !== files[file])).toEqual([]);
});
