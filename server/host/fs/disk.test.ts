import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Disk } from './disk';
import { Memo } from '../../cache/memo';

const NAMES = ['a', 'b', 'a/a', 'a/b', 'b/a', 'b/b'];
const ASKED = [...NAMES, 'a/a/b', 'b/a/a', 'a/b/a/b'];

test('a disk that is kept, and a memo on it, answer as a fresh disk does while links and directories change', () => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'driftlock-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const name = fc.constantFrom(...NAMES).map((it) => `${root}/${it}`);
  const changes = fc.tuple(fc.constantFrom('directory', 'directory', 'file', 'link', 'absent'), name, name);
  const questions = ASKED.map((it) => `${root}/${it}`).flatMap((file) => [
    (disk) => disk.physical(file),
    (disk) => disk.real(file),
    (disk) => disk.stat(file).kind,
    (disk) => disk.text(file),
  ]);
  const [kept, remembered] = [new Disk(), new Disk()];
  const memos = questions.map(() => new Memo(remembered));
  const outer = new Memo(remembered);
  const seen = new Set();

  for (const [step, [kind, file, target]] of fc.sample(changes, { seed: 11, numRuns: 400 }).entries()) {
    // Where a cycle of links ends depends on where it was entered, so links lead only to later names.
    if (kind === 'link' && (target <= file || target.startsWith(file))) continue;
    if (!fs.lstatSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory()) continue;
    fs.rmSync(file, { recursive: true, force: true });
    if (kind === 'directory') fs.mkdirSync(file);
    if (kind === 'file') fs.writeFileSync(file, `step ${step}`);
    if (kind === 'link') fs.symlinkSync(target, file);

    for (const disk of [kept, remembered]) {
      disk.cache.sweep(Infinity);
      disk.beginPass();
    }
    const fresh = questions.map((ask) => ask(new Disk()));
    expect(questions.map((ask) => ask(kept))).toEqual(fresh);
    const askMemos = () => questions.map((ask, i) => memos[i].get([], () => ask(remembered)));
    expect(outer.get([], askMemos)).toEqual(fresh);
    expect(askMemos()).toEqual(fresh);
    for (const disk of [kept, remembered]) disk.cache.forgetUnused();
    seen.add(JSON.stringify(fresh));
  }
  expect(seen.size).toBeGreaterThan(50);
});

test('a recheck within directories forgets what changed in or below them, and looks at nothing else', () => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'driftlock-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const files = ['a/new', 'a/deep/new', 'ab/new', 'c'].map((name) => `${root}/${name}`);
  const disk = new Disk();
  for (const file of files) fs.mkdirSync(path.dirname(file), { recursive: true });
  for (const file of files) disk.stat(file);
  const directories = new Set([`${root}/a`, `${root}/c`]);
  expect(disk.cache.recheckWithin(directories)).toBe(false);

  for (const file of files) fs.mkdirSync(file);
  expect(disk.cache.recheckWithin(directories)).toBe(true);
  expect(files.map((file) => disk.stat(file).kind)).toEqual(['directory', 'directory', 'absent', 'directory']);
});
