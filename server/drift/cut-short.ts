import { MAX_COMPARED_BYTES } from '../content/fingerprints';
import { isUnfinishedCopy } from '../content/header';
import { attempt, readBytes } from '../host/fs/files';
import type { Machine } from '../host/machine';
import { isHostOwned } from '../map/model';
import { unfinishedScriptFile } from '../state/unfinished';
import type { Checkout, Copy } from './model';

/**
 * A script writes in place, so one that was stopped can leave a copy with only the start of its source. That is no edit,
 * since it holds no line of the host's. Someone may have cut it by hand instead, so a deploy still backs it up.
 */
export function withCutShort(checkout: Checkout, machine: Machine, copies: Copy[]): Copy[] {
  const looksEdited = ({ entry, verdict: { state } }: Copy): boolean =>
    !entry.link && !isHostOwned(entry) && (state === 'edited' || state === 'conflict');
  if (!isScriptUnfinished(checkout, machine) || !copies.some(looksEdited)) return copies;
  return copies.map((copy) =>
    looksEdited(copy) && holdsOnlyStart(checkout, copy)
      ? { ...copy, verdict: { state: 'behind', commits: undefined, isCutShort: true } }
      : copy,
  );
}

export function isScriptUnfinished({ disk, repo }: Checkout, machine: Machine): boolean {
  return disk.stat(unfinishedScriptFile(machine, repo.root)).kind === 'file';
}

export function isCutShort({ verdict }: Copy): boolean {
  return verdict.state === 'behind' && verdict.isCutShort === true;
}

function holdsOnlyStart({ disk, repo }: Checkout, { entry, stat }: Copy): boolean {
  if (stat.size === 0) return true;
  const source = disk.real(disk.join(repo.root, entry.source));
  const { kind, size } = disk.stat(source);
  if (kind !== 'file' || Math.max(size, stat.size) > MAX_COMPARED_BYTES) return false;
  return attempt(() => isUnfinishedCopy(readBytes(entry.dest), readBytes(source))).value ?? false;
}
