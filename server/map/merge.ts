import type { Disk } from '../host/disk';
import { collect } from '../text/collections';
import type { Clash, Declaration, Entry } from './model';

/** Dests are compared through links and without letter case, since a Mac would see one file. */
function destKey(disk: Disk, dest: string): string {
  return disk.physical(dest).toLowerCase();
}

export interface Origins {
  script: readonly Entry[];
  convention: readonly Entry[];
  /** Each with what it was expanded from. */
  config: readonly { entry: Entry; declaration: Declaration }[];
}

/** The config overrides the script, and both override the conventions. Within one origin, a shared dest is a clash. */
export function merge(origins: Origins, disk: Disk): { entries: Entry[]; clashes: Clash[] } {
  const byDest = new Map<string, Entry[]>();
  const clashes: Clash[] = [];
  const add = (key: string, entry: Entry): void => {
    const holders = byDest.get(key);
    if (!holders) return void byDest.set(key, [entry]);
    const twin = holders.find((held) => isSamePair(held, entry, disk));
    const rival = holders.find((held) => !areAlternatives(held, entry));
    if (twin) {
      if (!areAlternatives(twin, entry) && twin.role === entry.role)
        clashes.push({ kind: 'duplicate', entry, first: twin });
      if (twin.optional && !entry.optional) holders[holders.indexOf(twin)] = entry;
    } else {
      if (rival) clashes.push({ kind: 'conflict', entry, first: rival });
      holders.push(entry);
    }
  };

  for (const entry of origins.script) add(destKey(disk, entry.dest), entry);
  for (const entry of origins.convention) {
    const key = destKey(disk, entry.dest);
    if (!byDest.has(key)) add(key, entry);
  }

  for (const { entry, declaration } of origins.config) {
    const key = destKey(disk, entry.dest);
    const isFromDirectory = entry.sourceAt === undefined;
    const [held] = byDest.get(key) ?? [];
    const sameFile = held !== undefined && disk.physical(held.dest) === disk.physical(entry.dest);
    if (sameFile && held.origin !== 'config') {
      byDest.set(key, [overridden(held, entry, declaration)]);
    } else if (sameFile && held.source === entry.source && (held.sourceAt === undefined) !== isFromDirectory) {
      // An entry for one file refines the entry for its directory.
      if (!isFromDirectory) byDest.set(key, [entry]);
    } else {
      add(key, entry);
    }
  }
  return { entries: collect([...byDest.values()], (holders) => holders), clashes };
}

function isSamePair(a: Entry, b: Entry, disk: Disk): boolean {
  return a.source === b.source && disk.physical(a.dest) === disk.physical(b.dest);
}

/** Two branches of an undecided condition, or two roles, may well name one dest. */
function areAlternatives(a: Entry, b: Entry): boolean {
  return Boolean(a.conditional) || Boolean(b.conditional) || (Boolean(a.role && b.role) && a.role !== b.role);
}

/** What the config leaves unsaid stays as the script or convention has it. */
function overridden(held: Entry, entry: Entry, declaration: Declaration): Entry {
  return {
    ...entry,
    origin: held.origin,
    header: declaration.header === undefined && !entry.link ? held.header : entry.header,
    modes: entry.modes.stated === undefined ? held.modes : entry.modes,
    role: entry.role ?? held.role,
    service: entry.service ?? held.service,
    optional: entry.optional || (held.role !== undefined && entry.role === undefined && held.optional),
    editable: held.editable,
  };
}
