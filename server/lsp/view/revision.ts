import { createHash } from 'node:crypto';
import type { Report } from '../../engine/doctor';
import { repoStatusOf } from '../repo-status';
import { recentRuns } from './history';

/** Differs whenever a row, a badge or a side of a comparison may. Most keystrokes leave it as it is. */
export function revisionOf(reports: ReadonlyMap<string, Report>): string {
  const hash = createHash('sha1');
  for (const [root, report] of reports) {
    const { examined } = report;
    hash.update(JSON.stringify(repoStatusOf(root, report)));
    if (!examined) continue;
    const { head, copies, orphans, runtime, sources } = examined.facts;
    hash.update(JSON.stringify([head, orphans.orphans, runtime?.services, recentRuns(examined)[0]]));
    const lines = copies.map(({ entry: { source, dest }, verdict, stat }) =>
      verdict.state === 'in-sync'
        ? source + dest
        : JSON.stringify([source, dest, verdict, stat.changedAt, stat.size, sources.get(source)?.status]),
    );
    hash.update(lines.join('\0'));
  }
  return hash.digest('hex');
}
