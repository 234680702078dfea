import type { Copy } from '../drift/model';
import type { Examined } from '../engine/doctor';
import { lstat, readBytes } from '../host/files';
import { readBlobs, readBlobSizes } from '../host/git/objects';
import { unique } from '../text/collections';

export const MAX_DEPLOY_BYTES = 1 << 30;

export interface SourceContent {
  bytes: Buffer;
  executable: boolean;
}

/** Each copy's source, as HEAD's raw blob or from the working tree. Undefined where together they are past the limit. */
export async function readContents(
  { inspection: { checkout } }: Examined,
  copies: readonly Copy[],
  isFromTree: (copy: Copy) => boolean,
): Promise<Map<Copy, SourceContent> | undefined> {
  const fileOf = ({ entry }: Copy): string => checkout.disk.real(`${checkout.repo.root}/${entry.source}`);
  const ids = unique(copies.flatMap((copy) => (isFromTree(copy) ? [] : (copy.wanted?.id ?? []))));
  const sizes = [
    ...(await readBlobSizes(checkout.git, ids)).values(),
    ...copies.filter(isFromTree).map((copy) => lstat(fileOf(copy)).size),
  ];
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_DEPLOY_BYTES) return undefined;

  const blobs = await readBlobs(checkout.git, ids);
  return new Map(
    copies.map((copy) => [
      copy,
      isFromTree(copy)
        ? { bytes: readBytes(fileOf(copy)), executable: (lstat(fileOf(copy)).mode & 0o100) !== 0 }
        : { bytes: blobs.get(copy.wanted?.id ?? '') as Buffer, executable: copy.wanted?.executable ?? false },
    ]),
  );
}
