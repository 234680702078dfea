import type { Disk } from './disk';

/** A text that changes when any of the files does, or what a link among them leads to. */
export function versionsOf(files: readonly string[], disk: Disk): string {
  const stats = files.map((file) => disk.stat(disk.real(file)));
  return JSON.stringify(stats.map(({ inode, size, changedAt }) => [inode, size, changedAt]));
}
