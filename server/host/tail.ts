import fs from 'node:fs';
import { READ_FLAGS } from './files';

/** The whole lines within the last `maxBytes` of a regular file. */
export function readLastLines(path: string, maxBytes: number): string[] {
  const file = fs.openSync(path, READ_FLAGS);
  try {
    const start = Math.max(0, fs.fstatSync(file).size - maxBytes);
    const bytes = Buffer.allocUnsafe(maxBytes);
    const lines = bytes.toString('utf8', 0, fs.readSync(file, bytes, 0, maxBytes, start)).split('\n');
    return start > 0 ? lines.slice(1) : lines;
  } finally {
    fs.closeSync(file);
  }
}
