import path from 'node:path';
import type { Entry } from '../map/model';
import { expandTilde, isWithin } from '../text/paths';
import type { Mapped } from './inspector';

export interface Matches {
  /** The entries whose dest is the path, or lies below it. */
  byDest: Entry[];
  /** The same for sources. */
  bySource: Entry[];
}

/** Finds entries by a path as a user gives it: relative to `directory` or the repo, and through any links. */
export function lookUp({ checkout: { disk, repo }, machine, map }: Mapped, directory: string, given: string): Matches {
  const written = expandTilde(given, machine.home);
  for (const base of [directory, repo.root]) {
    const file = path.resolve(base, written);
    // A link is first taken for itself, since it may be a dest, and then for what it leads to.
    for (const name of [disk.physical(file), disk.real(file)]) {
      const byDest = isWithin(repo.root, file)
        ? []
        : map.entries.filter((entry) => covers(name, disk.physical(entry.dest), entry));
      const bySource =
        byDest.length > 0 ? [] : map.entries.filter((entry) => covers(name, `${repo.root}/${entry.source}`, entry));
      if (byDest.length + bySource.length > 0) return { byDest, bySource };
    }
  }
  return { byDest: [], bySource: [] };
}

/** The same, for a caller that can't go on without an entry. */
export function entriesAt(mapped: Mapped, directory: string, given: string): Set<Entry> {
  const { byDest, bySource } = lookUp(mapped, directory, given);
  if (byDest.length + bySource.length === 0) throw new Error(`${given} is neither a source nor a deployed copy`);
  return new Set([...byDest, ...bySource]);
}

function covers(name: string, own: string, entry: Entry): boolean {
  return isWithin(name, own) || (entry.link && isWithin(own, name));
}
