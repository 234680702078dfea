import { CheckoutReader } from '../../engine/checkout-reader';
import { MapReader } from '../../engine/map-reader';
import { Disk } from '../../host/disk';
import { filesOfRef } from '../../host/git/repo';
import type { Machine } from '../../host/machine';
import { CONFIG_FILE } from '../../map/config/config-file';
import { isComplete, type DeployMap } from '../../map/model';
import { unique } from '../../text/collections';
import { digestOf, type Guarded, type GuardedEntry, type Inputs } from './guarded';

/** From HEAD's map and the working tree's together, so that no uncommitted edit frees a copy. */
export async function readGuarded(directory: string, machine: Machine): Promise<Guarded> {
  const disk = new Disk();
  const checkout = await new CheckoutReader(directory, machine, disk).read();
  const reader = new MapReader(machine, disk);
  const { map, committedMap } = await reader.read(checkout);
  const { repo } = checkout;
  const entries = [...new Map([...entriesOf(map), ...entriesOf(committedMap)].map((it) => [it.dest, it])).values()];

  const { texts, paths, ...asked } = reader.inputs();
  const branch = /^ref: (.+)/.exec(disk.text(`${repo.gitDirectory}/HEAD`).value ?? '')?.[1];
  // Agents work in repos with no map too, where the index changes far more often than a map appears.
  const index = map.exists ? [`${repo.gitDirectory}/index`] : [];
  // An entry's own two files don't decide that it is one, and are most of what a large map reads.
  const own = new Set(entries.flatMap(({ source, dest, link }) => (link ? [] : [`${repo.root}/${source}`, dest])));
  const inputs: Inputs = {
    ...asked,
    files: unique([...texts, `${repo.root}/${CONFIG_FILE}`, ...filesOfRef(repo, branch), ...index]),
    paths: paths.filter((file) => !own.has(file)),
  };
  return {
    root: repo.root,
    entries,
    lockTargets: unique([...map.lockTargets, ...committedMap.lockTargets].map(({ path }) => path)),
    isComplete: map.exists && isComplete(map),
    inputs,
    digest: digestOf(inputs, disk, machine),
  };
}

function entriesOf({ entries, unsafe }: DeployMap): GuardedEntry[] {
  const flag = (value: unknown): true | undefined => (value ? true : undefined);
  return entries
    .filter((entry) => !unsafe.has(entry))
    .map(({ source, dest, link, editable, optional, conditional, installer }) => ({
      source,
      dest,
      link: flag(link),
      editable: flag(editable),
      optional: flag(optional || conditional),
      installed: flag(installer),
    }));
}
