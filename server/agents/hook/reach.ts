/** Whether what a call does to one path reaches another, by any of their names. */
import type { Disk } from '../../host/disk';
import { sameInode } from '../../host/files';
import { isWithin } from '../../text/paths';
import type { Guarded, GuardedEntry } from './guarded';
import type { Touch } from './model';

const MOST_LINKS = 40;

export function followsLinks({ how }: Touch): boolean {
  return how === 'write' || how === 'unlock';
}

function nameOf(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** The test is made once for each entry, so it looks at the disk only where it must. */
export function reachOf(touch: Touch, disk: Disk): (file: string) => boolean {
  let last = disk.physical(touch.path);
  const names = [last];
  while (followsLinks(touch) && disk.stat(last).kind === 'link' && names.length < MOST_LINKS) {
    names.push((last = disk.physical(disk.linkTarget(last))));
  }
  const stat = disk.stat(last);
  const { isRecursive = false, picks = () => true } = touch;
  if (stat.kind === 'directory') return (file) => isRecursive && isWithin(last, disk.physical(file)) && picks(file);
  if (stat.kind === 'link') return (file) => ancestryOf(file, disk).includes(last);
  const isShared = followsLinks(touch) && stat.linkCount > 1;
  const lastNames = names.map(nameOf);
  return (file) =>
    (lastNames.includes(nameOf(file)) && names.includes(disk.physical(file))) ||
    (isShared && sameInode(stat, disk.stat(file)));
}

/** Taking away a link that a dest is spelled through takes away the copy. */
function ancestryOf(file: string, disk: Disk): string[] {
  return file === '' ? [] : [disk.physical(file), ...ancestryOf(file.slice(0, file.lastIndexOf('/')), disk)];
}

/** The entries that would drift. */
export function entriesHarmedBy(touch: Touch, { root, entries }: Guarded, disk: Disk): GuardedEntry[] {
  const reaches = reachOf(touch, disk);
  return entries.filter(({ source, dest, link, editable, optional }) => {
    if (editable || !reaches(dest)) return false;
    if (disk.stat(dest).kind === 'absent') return touch.how !== 'remove' && !optional && !link;
    // Below a parent that links into the repo, the dest is the source itself.
    if (disk.physical(dest) === `${root}/${source}`) return false;
    const isSource = sameInode(disk.stat(disk.real(touch.path)), disk.stat(disk.real(`${root}/${source}`)));
    return !(touch.how === 'write' && isSource);
  });
}
