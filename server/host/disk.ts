import path from 'node:path';
import { decode } from '../text/decode';
import { attempt, lstat, readBytes, readDirectory, readLink, type Attempt, type Stat } from './files';
import { StatCache } from './stat-cache';

/** A version of a path. Of a directory that was only passed through, all that matters is that it is one. */
export type Read = Stat | 'a directory';

export const MAX_TEXT_BYTES = 32 << 20;
const MAX_LINK_DEPTH = 40;

/**
 * The file system, read once and remembered until it changes. Whatever an inspection reads here is what the server
 * watches, so no reader keeps a list of its own.
 */
export class Disk {
  readonly cache = new StatCache(lstat);
  private readonly unsaved = new Map<string, string>();
  private readonly realDirectories = new Map<string, string>();
  private readonly physicalPaths = new Map<string, string>();
  private reads: Map<string, Read> | undefined;

  /** Call before each pass over the disk, so that links are followed afresh. */
  beginPass(): void {
    this.realDirectories.clear();
    this.physicalPaths.clear();
    this.cache.beginPass();
  }

  /** Does not follow a final link. */
  stat(file: string): Stat {
    const { stat } = this.cache.get(this.physical(file));
    if (this.reads && !this.reads.has(file)) this.reads.set(file, stat.kind === 'directory' ? 'a directory' : stat);
    return stat;
  }

  /** The path with its parents' links followed: one name for a file, however it was reached. */
  physical(file: string): string {
    if (this.reads) return this.resolveParents(file);
    let physical = this.physicalPaths.get(file);
    if (physical === undefined) this.physicalPaths.set(file, (physical = this.resolveParents(file)));
    return physical;
  }

  /** The path with every link followed. What does not exist is kept as written. */
  real(file: string): string {
    let current = file;
    for (let depth = 0; depth < MAX_LINK_DEPTH && this.stat(current).kind === 'link'; depth++) {
      current = this.linkTarget(current);
    }
    return this.physical(current);
  }

  /** Where a link leads in one step, as an absolute path. */
  linkTarget(link: string): string {
    return this.derive(link, 'target', (at) => path.resolve(path.dirname(at), attempt(() => readLink(at)).value ?? at));
  }

  /** Computes something from a file, once for each version of that file. */
  derive<T>(file: string, name: string, compute: (physical: string, stat: Stat) => T): T {
    const physical = this.physical(file);
    const known = this.cache.get(physical);
    this.reads?.set(file, known.stat);
    known.derived ??= {};
    if (!(name in known.derived)) known.derived[name] = compute(physical, known.stat);
    return known.derived[name] as T;
  }

  list(directory: string): Attempt<readonly string[]> {
    return this.derive(this.real(directory), 'names', (at, stat) =>
      stat.kind === 'directory' || stat.kind === 'unreadable' ? attempt(() => readDirectory(at)) : { value: [] },
    );
  }

  /** The editor's text where the file is open, else the file's; undefined where it is absent. It is not kept. */
  text(file: string): Attempt<string | undefined> {
    const real = this.real(file);
    const { kind, size, error } = this.stat(real);
    const unsaved = this.unsaved.get(real);
    if (unsaved !== undefined) return { value: unsaved };
    if (kind === 'absent') return { value: undefined };
    if (kind !== 'file') return { error: error ?? 'it is not a regular file' };
    if (size > MAX_TEXT_BYTES) return { error: `it is larger than the limit of ${MAX_TEXT_BYTES >> 20} MiB` };
    return attempt(() => decode(readBytes(real)));
  }

  unsavedText(file: string): string | undefined {
    return this.unsaved.size === 0 ? undefined : this.unsaved.get(this.real(file));
  }

  /** Tells whether the last pass read that file. */
  setUnsavedText(file: string, text: string | undefined): boolean {
    const wasRead = this.cache.has(this.physical(file));
    const real = this.real(file);
    if (text === undefined) this.unsaved.delete(real);
    else this.unsaved.set(real, decode(Buffer.from(text)));
    this.cache.forget(real);
    return wasRead;
  }

  /** Runs `compute`, and tells which version of each path it read. */
  track<T>(compute: () => T): { value: T; reads: ReadonlyMap<string, Read> } {
    const reads = new Map<string, Read>();
    this.reads = reads;
    try {
      return { value: compute(), reads };
    } finally {
      this.reads = undefined;
    }
  }

  private resolveParents(file: string): string {
    const slash = file.lastIndexOf('/');
    if (slash <= 0) return file;
    const parent = file.slice(0, slash);
    let real = this.realDirectories.get(parent);
    if (real === undefined) {
      // Stands in while we resolve, which ends a cycle of links.
      this.realDirectories.set(parent, parent);
      real = this.real(parent);
      this.realDirectories.set(parent, real);
    } else if (this.reads) {
      this.noteAncestors(parent);
    }
    return real === parent ? file : path.join(real, file.slice(slash));
  }

  private noteAncestors(directory: string): void {
    if (!this.reads?.has(directory)) this.real(directory);
  }
}
