import type { Report } from '../engine/doctor';
import { isDrifted } from '../engine/inspector';
import { pendingRestarts } from '../engine/restarts';
import { worstLock } from '../lock/targets';
import { isComplete } from '../map/model';
import type { RepoStatus } from './protocol';

const NOT_CHECKED = ['map/config', 'map/syntax', 'map/unresolved', 'drift/unknown'];

export function repoStatusOf(root: string, report: Report): RepoStatus {
  const { examined, findings, silenced } = report;
  const unchecked = findings.find(({ rule }) => NOT_CHECKED.includes(rule))?.message;
  const none = { entries: 0, drifted: 0, targets: [], stale: [], services: [], installable: [] };
  if (!examined) return { root, lock: 'unknown', deploying: false, unchecked, ...none };

  const { inspection, facts } = examined;
  const isPartial = facts.head === undefined || !isComplete(facts.map);
  const reported = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ dest }) => dest));
  const excused = new Set(silenced.map(({ dest }) => dest).filter((dest) => !reported.has(dest)));
  const dests = [...inspection.copies.filter(isDrifted).map(({ entry }) => entry.dest), ...facts.orphans.orphans];
  return {
    root,
    lock: worstLock(inspection.targets),
    deploying: inspection.deployer !== undefined,
    entries: inspection.copies.length,
    drifted: facts.head === undefined ? 0 : dests.filter((dest) => !excused.has(dest)).length,
    unchecked: unchecked ?? (isPartial ? 'Part of the map could not be read.' : undefined),
    targets: inspection.targets.map(({ path, flag }) => ({ path, lock: flag.lock })),
    stale: pendingRestarts(report),
    services: facts.runtime?.services.flatMap(({ name, restart }) => (restart ? name : [])) ?? [],
    installable: inspection.copies
      .filter(({ entry }) => entry.installer)
      .map((copy) => ({ dest: copy.entry.dest, isStale: isDrifted(copy) })),
  };
}
