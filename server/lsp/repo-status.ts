import type { Copy } from '../drift/model';
import type { Report } from '../engine/doctor';
import { isDrifted } from '../engine/inspector';
import { pendingRestarts } from '../engine/restarts';
import { lockRowOf, worstLock } from '../lock/targets';
import { isComplete } from '../map/model';
import type { RepoStatus } from './protocol';

const NOT_CHECKED = ['map/config', 'map/syntax', 'map/unresolved', 'drift/unknown'];

export function repoStatusOf(root: string, report: Report): RepoStatus {
  const { examined, findings } = report;
  const unchecked = findings.find(({ rule }) => NOT_CHECKED.includes(rule))?.message;
  const none = { entries: 0, drifted: 0, targets: [], stale: [], services: [], installable: [] };
  if (!examined) return { root, lock: 'unknown', deploying: false, unchecked, ...none };

  const { inspection, facts } = examined;
  const isPartial = facts.head === undefined || !isComplete(facts.map);
  const orphans = facts.head === undefined ? [] : facts.orphans.orphans.filter(isNotExcused(report));
  return {
    root,
    lock: worstLock(inspection.targets),
    deploying: inspection.deployer !== undefined,
    entries: inspection.copies.length,
    drifted: driftedCopies(report).length + orphans.length,
    unchecked: unchecked ?? (isPartial ? 'Part of the map could not be read.' : undefined),
    targets: inspection.targets.map(lockRowOf),
    stale: pendingRestarts(report),
    services: facts.runtime?.services.flatMap(({ name, restart }) => (restart ? name : [])) ?? [],
    installable: inspection.copies
      .filter(({ entry }) => entry.installer)
      .map((copy) => ({ dest: copy.entry.dest, isStale: isDrifted(copy) })),
  };
}

/** Less those whose findings the user has silenced. */
export function driftedCopies(report: Report): Copy[] {
  if (report.examined?.facts.head === undefined) return [];
  const counts = isNotExcused(report);
  return report.examined.inspection.copies.filter((copy) => isDrifted(copy) && counts(copy.entry.dest));
}

function isNotExcused({ findings, silenced }: Report): (dest: string) => boolean {
  const reported = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ dest }) => dest));
  const excused = new Set(silenced.map(({ dest }) => dest).filter((dest) => !reported.has(dest)));
  return (dest) => !excused.has(dest);
}
