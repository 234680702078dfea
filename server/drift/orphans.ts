import picomatch from 'picomatch';
import type { Disk } from '../host/disk';
import { sameInode } from '../host/files';
import type { DeployMap, OrphanDirectory } from '../map/model';
import { isStagingDirectory } from '../state/runs';
import { isWithin } from '../text/paths';

export interface OrphanScan {
  orphans: string[];
  unreadable: { path: string; cause: string }[];
}

/** Installed packages are nobody's deploy. */
const NEVER_ENTERED = new Set(['__pycache__', 'node_modules', 'site-packages', '.git']);

/** The regular files in the orphan directories that no entry owns. Links are neither reported nor followed. */
export function findOrphans(disk: Disk, root: string, map: DeployMap): OrphanScan {
  const scan: OrphanScan = { orphans: [], unreadable: [] };
  if (map.orphanDirectories.length === 0) return scan;
  const dests = [
    ...map.entries.map(({ dest }) => dest),
    ...map.foreignDests,
    ...map.lockTargets.map(({ path }) => path),
  ];
  const owned = new Set(dests.map((dest) => disk.physical(dest)));
  let byFoldedName: Map<string, string> | undefined;
  // Where the file system ignores letter case, a live file may be listed under another spelling than its dest.
  const isOwnedByOtherName = (file: string): boolean => {
    byFoldedName ??= new Map([...owned].map((dest) => [dest.normalize().toLowerCase(), dest]));
    const dest = byFoldedName.get(file.normalize().toLowerCase());
    return dest !== undefined && sameInode(disk.stat(dest), disk.stat(file));
  };

  for (const directory of map.orphanDirectories) {
    const top = disk.real(directory.directory);
    const counts = matcherFor(directory);
    const walk = (below: string): void => {
      const { value: names = [], error } = disk.list(top + below);
      if (error !== undefined) scan.unreadable.push({ path: directory.directory + below, cause: error });
      if (names.includes('pyvenv.cfg')) return;
      for (const name of names) {
        const file = `${top}${below}/${name}`;
        if (owned.has(file) || NEVER_ENTERED.has(name) || isWithin(root, file)) continue;
        const { kind } = disk.stat(file);
        if (kind === 'directory' && !isStagingDirectory(file)) walk(`${below}/${name}`);
        if (kind !== 'file' || !counts(`${below}/${name}`.slice(1)) || isOwnedByOtherName(file)) continue;
        // Two orphan directories may overlap.
        owned.add(file);
        scan.orphans.push(`${directory.directory}${below}/${name}`);
      }
    };
    walk('');
  }
  return scan;
}

function matcherFor({ include, keep }: OrphanDirectory): (relative: string) => boolean {
  let matchers: ((file: string) => boolean)[] | undefined;
  const atAnyDepth = (pattern: string): string => (pattern.includes('/') ? pattern : `**/${pattern}`);
  return (relative) => {
    const kept = keep.filter(Boolean).flatMap((pattern) => [atAnyDepth(pattern), `${atAnyDepth(pattern)}/**`]);
    matchers ??= [include.map(atAnyDepth), kept].map((patterns) => picomatch(patterns, { dot: true, flags: 's' }));
    return matchers[0]?.(relative) === true && matchers[1]?.(relative) === false;
  };
}
