import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DirectoryWatcher } from './watcher';

test('writes, modes, renames and removals are told, also in a directory that was made again', async () => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'driftlock-')));
  const [directory, file] = [`${root}/scripts`, `${root}/scripts/job.sh`];
  const [told, failures] = [new Set(), []];
  const ready = [];
  const watcher = new DirectoryWatcher({
    changed: (changed) => told.add(changed),
    ready: (watched) => ready.push(watched),
    failed: (error) => failures.push(error),
  });
  onTestFinished(() => {
    watcher.close();
    fs.rmSync(root, { recursive: true });
  });
  const tells = async (expected, change) => {
    told.clear();
    change();
    await expect.poll(() => [...told], { timeout: 5000 }).toContain(expected);
  };
  fs.mkdirSync(directory);
  watcher.watchOnly(
    new Map([
      [directory, 1],
      [`${root}/absent`, 2],
    ]),
  );

  await expect.poll(() => ready.toSorted(), { timeout: 5000 }).toEqual([`${root}/absent`, directory]);
  await tells(file, () => fs.writeFileSync(file, 'one'));
  await tells(file, () => fs.chmodSync(file, 0o700));
  await tells(file, () => fs.renameSync(file, `${root}/aside`));
  await tells(directory, () => {
    fs.rmSync(directory, { recursive: true });
    fs.mkdirSync(directory);
  });
  await expect.poll(() => ready.slice(2), { timeout: 5000 }).toContain(directory);
  await tells(file, () => fs.writeFileSync(file, 'two'));
  expect(failures).toEqual([]);
});
