import fs from 'node:fs';
import path from 'node:path';
import { attempt, lstat, readJsonFile } from './files';
import { cacheDirectory, type Machine } from './machine';

/** What another build cached is never used. */
function buildId(): string {
  const { changedAt, inode } = lstat(__filename);
  return `${inode}-${changedAt}`;
}

/** Undefined where it is absent, damaged, another build's or another account's. */
export function readCache(machine: Machine, name: string): unknown {
  const file = path.join(cacheDirectory(machine), name);
  if (lstat(file).owner !== process.geteuid?.()) return undefined;
  const stored = attempt(() => readJsonFile(file) as { build?: string; value?: unknown } | null).value;
  return stored?.build === buildId() ? stored.value : undefined;
}

/** Root leaves no cache in another account's home. */
export function mayCache({ home }: Machine): boolean {
  return lstat(`${home}/.`).owner === process.geteuid?.();
}

/** A cache that can't be written only costs time. */
export function writeCache(machine: Machine, name: string, value: unknown): void {
  if (!mayCache(machine)) return;
  const file = path.join(cacheDirectory(machine), name);
  const staged = `${file}.${process.pid}`;
  attempt(() => {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    try {
      fs.writeFileSync(staged, JSON.stringify({ build: buildId(), value }), { mode: 0o600 });
      fs.renameSync(staged, file);
    } finally {
      fs.rmSync(staged, { force: true });
    }
  });
}
