/** A list of repos in the cache directory. Unlike the other files there, it outlives an update of Driftlock. */
import fs from 'node:fs';
import path from 'node:path';
import { attempt, lstat, readBytes } from './files';
import type { Machine } from './machine';

function listFile({ env: { XDG_CACHE_HOME: base }, home }: Machine): string {
  return `${base?.startsWith('/') ? base : `${home}/.cache`}/driftlock/repos.txt`;
}

/** Undefined where there is none yet. */
export function readRepoList(machine: Machine): string[] | undefined {
  const text = attempt(() => readBytes(listFile(machine)).toString()).value;
  return text?.split('\n').filter((line) => line.startsWith('/'));
}

/** It is only added to, so that two commands at once lose nothing. Root leaves none in another account's home. */
export function addToRepoList(machine: Machine, roots: readonly string[]): void {
  if (lstat(`${machine.home}/.`).owner !== process.geteuid?.()) return;
  attempt(() => {
    fs.mkdirSync(path.dirname(listFile(machine)), { recursive: true, mode: 0o700 });
    fs.appendFileSync(listFile(machine), roots.map((root) => `${root}\n`).join(''), { mode: 0o600 });
  });
}
