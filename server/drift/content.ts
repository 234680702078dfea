import { createHash, type Hash } from 'node:crypto';
import type { Disk } from '../host/disk';
import { attempt, readBytes, readChunks, type Attempt } from '../host/files';
import { blobHash, blobId } from '../host/git/objects';
import { findHeader, strip, type Header } from './header';

/** Larger files are still hashed, but never held in memory: no diff, no merge, no word on line ends. */
export const MAX_COMPARED_BYTES = 16 << 20;
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

export interface Content {
  /** Git's id for the bytes, less the header where it was stripped. */
  id: string;
  header: Header | undefined;
  isLfsPointer: boolean;
}

/** What is only worth computing for a copy that differs from HEAD. */
export interface Fingerprints {
  /** Of the whole file, as deploys record it. */
  sha256: string;
  /** With nothing stripped. */
  rawId: string | undefined;
  /** With CRLF line ends made LF. */
  lfId: string | undefined;
}

export function contentOf(disk: Disk, file: string, algorithm: string, stripHeader: boolean): Attempt<Content> {
  return disk.derive(file, stripHeader ? 'body' : 'content', (path, { size }) =>
    attempt(() => {
      const found: Omit<Content, 'id'> & { hash?: Hash } = { header: undefined, isLfsPointer: false };
      readChunks(path, (bytes) => {
        if (found.hash) return void found.hash.update(bytes);
        found.header = findHeader(bytes);
        const { start, end } = (stripHeader ? found.header : undefined) ?? { start: 0, end: 0 };
        found.hash = blobHash(algorithm, size - (end - start));
        if (start > 0) found.hash.update(bytes.subarray(0, start));
        found.hash.update(bytes.subarray(end));
        found.isLfsPointer = size < 2048 && bytes.toString('latin1', end, end + LFS_POINTER.length) === LFS_POINTER;
      });
      return { id: found.hash?.digest('hex') ?? '', header: found.header, isLfsPointer: found.isLfsPointer };
    }),
  );
}

export function fingerprintsOf(
  disk: Disk,
  file: string,
  algorithm: string,
  stripHeader: boolean,
): Attempt<Fingerprints> {
  return disk.derive(file, `fingerprints:${String(stripHeader)}`, (path, { size }) =>
    attempt(() => {
      const whole = createHash('sha256');
      readChunks(path, (bytes) => whole.update(bytes));
      const raw = size <= MAX_COMPARED_BYTES ? readBytes(path) : undefined;
      const lfId = raw && blobId(algorithm, withLf(stripHeader ? strip(raw) : raw));
      return { sha256: whole.digest('hex'), rawId: raw && blobId(algorithm, raw), lfId };
    }),
  );
}

export function bodyOf(file: string, stripHeader: boolean): Buffer {
  return stripHeader ? strip(readBytes(file)) : readBytes(file);
}

export function withLf(content: Buffer): Buffer {
  return content.includes('\r\n')
    ? Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    : content;
}

export function sha256(content: Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
