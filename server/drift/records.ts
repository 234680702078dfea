import type { Disk } from '../host/fs/disk';
import { attempt } from '../host/fs/files';
import type { Machine } from '../host/machine';
import { adoptionsFile, readAdoptions } from '../state/adoptions';
import { readRecord, recordFile, type DeployRecord, type RecordRow } from '../state/record';
import { readSeenCopies, seenCopiesFile, type SeenCopy } from '../state/seen-copies';
import type { DeployRecords } from './model';
import { readScriptRecord } from './script-state';

/**
 * An unreadable record counts as empty. Git's history still tells most states, and the rest become `edited`, which
 * loses nothing.
 */
export function readOwnRecord(disk: Disk, machine: Machine): DeployRecord {
  return disk.derive(recordFile(machine), 'record', () => attempt(() => readRecord(machine)).value ?? {});
}

/** What was last deployed to each dest: by us or by the script, whichever came later. */
export function readLastDeploys(
  disk: Disk,
  machine: Machine,
  deployHome: string | undefined,
): (dest: string) => RecordRow | undefined {
  const record = readOwnRecord(disk, machine);
  const scriptRecord = deployHome === undefined ? undefined : readScriptRecord(disk, deployHome);
  return (dest) => {
    const [ours, theirs] = [record[disk.physical(dest)], scriptRecord?.(dest)];
    // Where both have the same hash, our row is preferred: it has that file's commit, while the script only notes that
    // of its last run.
    return ours && (!theirs || ours.at >= theirs.at || ours.sha256 === theirs.sha256) ? ours : theirs;
  };
}

export function readSeen(disk: Disk, machine: Machine): Record<string, SeenCopy | undefined> {
  return disk.derive(seenCopiesFile(machine), 'seen', () => readSeenCopies(machine));
}

/** A script's record with no hash does not say that this dest was written. Each row of ours does, and names a repo. */
export function isWrittenAfter(last: RecordRow | undefined, time: number): boolean {
  return last !== undefined && last.at > time && (last.sha256 ?? last.link ?? last.repo) !== undefined;
}

export function readRecords(disk: Disk, machine: Machine, deployHome: string | undefined): DeployRecords {
  const lastDeployOf = readLastDeploys(disk, machine, deployHome);
  const adoptions = disk.derive(
    adoptionsFile(machine),
    'adoptions',
    () => attempt(() => readAdoptions(machine)).value ?? {},
  );
  const seenCopies = readSeen(disk, machine);
  return (dest) => {
    const last = lastDeployOf(dest);
    // A link showed every commit since it was made, so that commit is no base for a file that was saved over it.
    const commit = last?.link === undefined ? last?.commit : undefined;
    const seen = seenCopies[disk.physical(dest)];
    const seenId = seen && !isWrittenAfter(last, seen.at) ? seen.id : undefined;
    return { sha256: last?.sha256, commit, at: last?.at, seenId, adopted: adoptions[disk.physical(dest)] };
  };
}
