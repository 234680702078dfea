import type { DeployRecords } from '../drift/model';
import type { Report } from '../engine/doctor';
import { isComplete } from '../map/model';
import { orphan } from '../rules/drift/orphan';
import { ABSENT, occupantOf } from './occupant';
import type { Plan, PlannedChange } from './plan';

/** Moves to quarantine the orphans that are reported. One that is silenced, or that the working tree's map owns, stays. */
export function planClean({ findings, examined: { inspection } }: Required<Report>, records: DeployRecords): Plan {
  const { map, workingMap, checkout } = inspection;
  const { disk } = checkout;
  if (map.orphanDirectories.length > 0 && !isComplete(map)) {
    return { changes: [], refusals: [], notes: ['Orphans are left alone, because part of the map could not be read.'] };
  }
  const reported = findings.flatMap(({ rule, dest }) =>
    rule === orphan.id && dest !== undefined ? disk.physical(dest) : [],
  );
  const claimed = new Set(reported.length > 0 ? workingMap.entries.map(({ dest }) => disk.physical(dest)) : []);
  const changes = reported
    .filter((dest) => !claimed.has(dest))
    .map((dest): PlannedChange => ({
      action: 'quarantine',
      dest,
      before: occupantOf(dest),
      after: ABSENT,
      precious: true,
      recorded: records(dest),
      records: [[dest, undefined]],
    }));
  return { changes, refusals: [], notes: [] };
}
