import fs from 'node:fs';

const HEAD_BYTES = 256;

/** The start of a file of any size: enough for a shebang. */
export function readHead(file: string): Buffer {
  const handle = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, fs.readSync(handle, head));
  } finally {
    fs.closeSync(handle);
  }
}
