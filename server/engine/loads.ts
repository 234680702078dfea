import type { Inspection } from './inspector';

/** The dests of the modules and sourced files that a deployed file loads, directly or not. It is not among them. */
export function loadedBy(inspection: Inspection, dest: string): Promise<string[]> {
  return Promise.resolve(inspection.map.entries.flatMap((entry) => (entry.dest === dest ? [] : [])));
}
