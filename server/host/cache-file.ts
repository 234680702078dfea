import fs from 'node:fs';
import path from 'node:path';
import { attempt, lstat, readBytes } from './files';
import type { Machine } from './machine';

/** What another build cached is never used. */
function buildId(): string {
  const { changedAt, inode } = lstat(__filename);
  return `${inode}-${changedAt}`;
}

function cacheFile({ env, home }: Machine, name: string): string {
  return path.join(env.XDG_CACHE_HOME?.startsWith('/') ? env.XDG_CACHE_HOME : `${home}/.cache`, 'driftlock', name);
}

/** Undefined where it is absent, damaged, another build's or another account's. */
export function readCache(machine: Machine, name: string): unknown {
  const file = cacheFile(machine, name);
  if (lstat(file).owner !== process.geteuid?.()) return undefined;
  const stored = attempt(
    () => JSON.parse(readBytes(file).toString()) as { build?: string; value?: unknown } | null,
  ).value;
  return stored?.build === buildId() ? stored.value : undefined;
}

/** A cache that can't be written only costs time. Root leaves none in another account's home. */
export function writeCache(machine: Machine, name: string, value: unknown): void {
  if (lstat(`${machine.home}/.`).owner !== process.geteuid?.()) return;
  const file = cacheFile(machine, name);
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
