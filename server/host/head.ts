import fs from 'node:fs';
import { READ_FLAGS } from './files';

const HEAD_BYTES = 256;

/** The start of a file of any size: enough for a shebang. */
export function readHead(file: string): Buffer {
  const handle = fs.openSync(file, READ_FLAGS);
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, fs.readSync(handle, head));
  } finally {
    fs.closeSync(handle);
  }
}
