import fs from 'node:fs';

/** Takes all access from group and others. It acts on an open handle, so a link put in its place is not followed. */
export function makePrivate(file: string): void {
  const handle = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(handle);
    if (!stats.isFile() || stats.nlink > 1) throw new Error('it is not a regular file with one name');
    fs.fchmodSync(handle, stats.mode & 0o700);
  } finally {
    fs.closeSync(handle);
  }
}
