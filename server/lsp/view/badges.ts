import path from 'node:path';
import type { Copy } from '../../drift/model';
import type { Report } from '../../engine/doctor';
import { groupBy } from '../../text/collections';
import { isWithin } from '../../text/paths';
import { count } from '../../text/words';
import { driftedCopies } from '../repo-status';
import { stateInWords } from '../state-words';
import type { Badge } from './protocol';
import { worstFirst } from './states';

/** For the drifted sources and the folders that hold them, by absolute path. */
export function badgesOf(root: string, report: Report): Map<string, Badge> {
  const badges = new Map<string, Badge>();
  const bySource = groupBy(driftedCopies(report).sort(worstFirst), ({ entry }) => path.resolve(root, entry.source));
  for (const [file, [worst, ...others]] of bySource) {
    const { state } = worst.verdict;
    badges.set(file, { state, tooltip: describe(worst, others.length), isFolder: false });
    for (let up = path.dirname(file); up !== root && isWithin(root, up) && !badges.has(up); up = path.dirname(up))
      badges.set(up, { state, tooltip: 'Holds drifted sources', isFolder: true });
  }
  return badges;
}

function describe(worst: Copy, others: number): string {
  const rest = others > 0 ? `, and ${count(others, 'other')} drifted` : '';
  return `Its copy is ${stateInWords(worst.verdict)}${rest}`;
}
