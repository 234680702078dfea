import { createHash, type Hash } from 'node:crypto';
import type { Disk } from '../host/disk';
import { attempt, CHUNK_BYTES, readBytes, readChunks, type Attempt } from '../host/files';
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
      const content: Content = { id: '', header: undefined, isLfsPointer: false };
      const large: { hash?: Hash } = {};
      readChunks(path, (bytes) => {
        if (large.hash) return void large.hash.update(bytes);
        content.header = findHeader(bytes);
        const { start, end } = (stripHeader ? content.header : undefined) ?? { start: 0, end: 0 };
        const [lead, rest] = [bytes.subarray(0, start), bytes.subarray(end)];
        if (bytes.length >= size && bytes.length < CHUNK_BYTES) content.id = blobId(algorithm, lead, rest);
        else
          large.hash = blobHash(algorithm, size - (end - start))
            .update(lead)
            .update(rest);
        content.isLfsPointer = size < 2048 && rest.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER;
      });
      return large.hash ? { ...content, id: large.hash.digest('hex') } : content;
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
