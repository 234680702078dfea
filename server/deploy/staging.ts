import path from 'node:path';
import { lstat } from '../host/files';
import type { Machine } from '../host/machine';
import { backupFile, runDirectory, runsDirectory, type Journal, type Run } from '../state/runs';
import { unique } from '../text/collections';
import type { Effects } from './effects';
import { copyOccupant, isSame, occupantOf } from './occupant';
import { writePayload } from './payload';
import type { PlannedChange } from './plan';
import { ChangedMeanwhile, inParallel, naming } from './steps';

/**
 * Each change is staged in the nearest parent that exists and is no lock target: on the dest's file system, so that a
 * rename places it, and writable while the locks are still on.
 */
export function journalFor(run: Run, locks: Journal['locks'], mayRelock: boolean): Journal {
  const targets = new Set(locks.targets);
  const missing = new Set<string>();
  const hosts = new Map<string, string>();
  const hostOf = (directory: string): string => {
    let host = hosts.get(directory);
    if (host === undefined) {
      const isMissing = lstat(directory).kind === 'absent';
      if (isMissing) missing.add(directory);
      host = (isMissing || targets.has(directory)) && directory !== '/' ? hostOf(path.dirname(directory)) : directory;
      hosts.set(directory, host);
    }
    return host;
  };
  const stagingDirectories = run.changes.map(({ dest }) =>
    path.join(hostOf(path.dirname(dest)), `.driftlock-${run.id}`),
  );
  return { run, stagingDirectories, newDirectories: [...missing].sort().reverse(), locks, mayRelock };
}

/** Where a change's new occupant waits, and where its old one is held until the run is over. */
export function slotsOf({ stagingDirectories }: Journal, index: number): { staged: string; held: string } {
  const slot = `${stagingDirectories[index]}/${index}`;
  return { staged: `${slot}.new`, held: `${slot}.old` };
}

/** Writes every new occupant and every backup, durably. No dest is touched. */
export async function stage(journal: Journal, changes: readonly PlannedChange[], effects: Effects): Promise<void> {
  const { machine, writes, onProgress } = effects;
  const directories = unique(journal.stagingDirectories);
  for (const directory of directories)
    await naming(path.dirname(directory), () => writes.makeDirectory(directory, 'private'));
  let done = 0;
  await inParallel(changes, effects.interrupt, async ({ dest, before, payload }, index) => {
    await naming(dest, async () => {
      const owner = before.kind === 'file' ? ownerToKeep(machine, dest) : undefined;
      if (payload) await writePayload(writes, payload, slotsOf(journal, index).staged, owner);
      await backUp(journal.run, index, effects);
    });
    onProgress?.(++done, changes.length);
  });
  const holders = [runDirectory(machine, journal.run.id), runsDirectory(machine)];
  await inParallel(holders, effects.interrupt, (directory) => writes.syncDirectory(directory));
}

export async function backUp(
  run: Run,
  index: number,
  { machine, writes }: Pick<Effects, 'machine' | 'writes'>,
): Promise<void> {
  const { action, dest, before } = run.changes[index] as PlannedChange;
  if (action === 'record' || !('mode' in before)) return;
  const backup = backupFile(machine, run, index);
  const mode = before.kind === 'file' ? 0o600 : 0o700;
  await copyOccupant(writes, dest, backup, { mode });
  if (!isSame(occupantOf(backup), { ...before, mode })) throw new ChangedMeanwhile(dest);
}

function ownerToKeep({ isRoot }: Machine, dest: string): { uid: number; gid: number } | undefined {
  const stat = isRoot ? lstat(dest) : undefined;
  return stat?.kind === 'file' && stat.owner !== 0 ? { uid: stat.owner, gid: stat.group } : undefined;
}
