import { MAX_TEXT_BYTES } from '../host/disk';
import { attempt, readBytes } from '../host/files';
import { blobId } from '../host/git/objects';
import { mayHoldMap, scanShell, type ShellScan } from '../map/discover';
import { decode } from '../text/decode';
import type { Checkout } from '../drift/model';

export interface ShellFile {
  /** Of the saved bytes; undefined where there are none, or the editor holds other text. */
  id: string | undefined;
  scan: ShellScan;
}

/** A tracked file that may be the register script or the helper, as it is in the working tree or the editor. */
export function readShellFile({ disk, repo }: Checkout, source: string): ShellFile {
  const file = `${repo.root}/${source}`;
  return disk.derive(file, 'shell', (path, { kind, size }) => {
    const saved = kind === 'file' && size <= MAX_TEXT_BYTES ? attempt(() => readBytes(path)).value : undefined;
    const unsaved = disk.unsavedText(file);
    const isSaved = saved && (unsaved === undefined || unsaved === decode(saved));
    return {
      id: isSaved ? blobId(repo.algorithm, saved) : undefined,
      scan: scanShell(source, unsaved ?? textWorthScanning(saved)),
    };
  });
}

export function textWorthScanning(content: Buffer | undefined): string | undefined {
  return content && mayHoldMap(content) ? decode(content) : undefined;
}
