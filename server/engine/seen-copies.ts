import type { Copy } from '../drift/model';
import { isWrittenAfter, readLastDeploys, readSeen } from '../drift/records';
import { isHostOwned } from '../map/model';
import { saveAppliedKeys } from '../state/applied-keys';
import { saveSeenCopies, type SeenCopy } from '../state/seen-copies';
import type { Inspection } from './inspector';

/** Remembers which committed version each copy holds. Dry runs and the MCP server write nothing, so they skip this. */
export function noteSeenCopies(inspection: Inspection): void {
  const { machine, checkout, copies, deployer, appliedKeys } = inspection;
  const { disk, repo } = checkout;
  if (appliedKeys && deployer === undefined) saveAppliedKeys(machine, appliedKeys, () => appliedKeys.rows);
  const committed = copies.filter((copy) => blobHeldBy(copy) !== undefined);
  if (repo.head === undefined || deployer !== undefined || committed.length === 0) return;
  const latest = committed.reduce((time, { stat }) => Math.max(time, stat.changedAt), 0);
  saveSeenCopies(machine, repo.root, { head: repo.head, count: committed.length, latest }, () => {
    if (areNoted(inspection, committed)) return undefined;
    const rows: Record<string, SeenCopy> = {};
    for (const copy of committed)
      rows[disk.physical(copy.entry.dest)] = { id: blobHeldBy(copy) ?? '', at: copy.stat.changedAt };
    return rows;
  });
}

/**
 * A copy that was only touched, or edited and put back, needs no new row, unless a deploy came in between. At 30,000
 * entries, writing the rows and reading them again costs the next check 100 ms.
 */
function areNoted({ machine, checkout: { disk }, map }: Inspection, copies: readonly Copy[]): boolean {
  const seen = readSeen(disk, machine);
  const rowOf = ({ entry }: Copy): SeenCopy | undefined => seen[disk.physical(entry.dest)];
  if (copies.some((copy) => rowOf(copy)?.id !== blobHeldBy(copy))) return false;
  const lastDeployOf = readLastDeploys(disk, machine, map.deployHome);
  return copies.every((copy) => {
    const last = lastDeployOf(copy.entry.dest);
    return !isWrittenAfter(last, rowOf(copy)?.at ?? 0) || isWrittenAfter(last, copy.stat.changedAt);
  });
}

function blobHeldBy({ entry, verdict, wanted }: Copy): string | undefined {
  if (isHostOwned(entry)) return undefined;
  if (verdict.state === 'behind') return verdict.id;
  return verdict.state === 'in-sync' ? wanted?.id : undefined;
}
