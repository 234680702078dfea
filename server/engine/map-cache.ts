/**
 * Lets a command that only looks skip finding and evaluating the script. A cached map is used only while all that it
 * was made from reads the same, by content. The cache is the account's to write, so nothing is changed on its word.
 */
import { hash } from 'node:crypto';
import type { Checkout } from '../drift/model';
import { readCache, writeCache } from '../host/cache-file';
import type { Machine } from '../host/machine';
import { isComplete, type DeployMap } from '../map/model';
import { packEntries, unpackEntries, type PackedEntries } from '../map/packed-entries';
import { unique } from '../text/collections';
import { cacheNameOf } from './cache-name';

/** What reading the map asked of the world. Only names are stored, and one hash of all the answers. */
export interface MapInputs {
  texts: string[];
  listings: string[];
  /** Looked at for their kind alone. */
  paths: string[];
  variables: string[];
}

interface Cached {
  inputs: MapInputs;
  digest: string;
  map: Omit<DeployMap, 'variable' | 'unsafe' | 'declarations' | 'entries'>;
  entries: PackedEntries;
  values: [name: string, value: string][];
}

function digestOf({ repo, disk, tracked, tree }: Checkout, { env, ...machine }: Machine, inputs: MapInputs): string {
  const kindOf = (file: string): string =>
    disk.stat(file).kind === 'link' ? disk.linkTarget(file) : disk.stat(file).kind;
  const answers = [
    [repo.root, repo.head, tracked.all.length - tree.size, machine],
    inputs.texts.map((file) => disk.text(file)),
    inputs.listings.map((directory) => disk.list(directory)),
    inputs.paths.map(kindOf),
    inputs.variables.map((name) => env[name] ?? null),
  ];
  return hash('sha256', JSON.stringify(answers));
}

export function loadMap(checkout: Checkout, machine: Machine): DeployMap | undefined {
  const cached = readCache(machine, cacheNameOf('map', checkout.repo.root)) as Cached | undefined;
  if (!cached || cached.digest !== digestOf(checkout, machine, cached.inputs)) return undefined;
  const values = new Map(cached.values);
  const entries = unpackEntries(cached.entries);
  return { ...cached.map, entries, unsafe: new Map(), declarations: () => [], variable: (name) => values.get(name) };
}

/** For a map that is HEAD's. One with a fault is not kept: its parts refer to each other, and it is about to change. */
export function saveMap(checkout: Checkout, machine: Machine, map: DeployMap, inputsOf: () => MapInputs): void {
  if (!map.exists || !isComplete(map) || map.clashes.length + map.unsafe.size > 0) return;
  // Only the config's paths ask for variables later on.
  const names = unique([...JSON.stringify(map.config).matchAll(/\$\{?(\w+)/g)].flatMap(([, name]) => name ?? []));
  const values = names.flatMap((name): Cached['values'] => {
    const value = map.variable(name);
    return value === undefined ? [] : [[name, value]];
  });
  const inputs = inputsOf();
  const { entries, ...rest } = map;
  writeCache(machine, cacheNameOf('map', checkout.repo.root), {
    inputs,
    digest: digestOf(checkout, machine, inputs),
    map: rest,
    entries: packEntries(entries),
    values,
  } satisfies Cached);
}
