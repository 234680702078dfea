import path from 'node:path';
import { memoize } from '../../base/collections';
import { parentOf } from '../../base/paths';
import { isSameVersion, type Stat } from './files';

export interface CachedStat {
  file: string;
  stat: Stat;
  derived: Record<string, unknown> | undefined;
  /** Read so soon after a change that a second change could have the same timestamps. */
  racy: boolean;
  pass: number;
  isForgotten: boolean;
  /** Its directory, kept so that `directories` need not look it up after each change. */
  parent: CachedStat | undefined;
}

const RACY_MS = 50;

/** Caches the stat of each physical path, with the values derived from its content, until the path changes. */
export class StatCache {
  private readonly known = new Map<string, CachedStat>();
  private pass = 0;
  private sweepOrder = this.known.keys();

  constructor(private readonly lstat: (file: string) => Stat) {}

  get size(): number {
    return this.known.size;
  }

  /** `earlier` is the last result for that path. While it is valid, it saves a lookup. */
  get(file: string, earlier?: CachedStat): CachedStat {
    let known = earlier?.isForgotten === false ? earlier : this.known.get(file);
    if (!known) {
      const stat = this.lstat(file);
      const racy = Math.abs(Date.now() - stat.changedAt) < RACY_MS;
      known = { file, stat, derived: undefined, racy, pass: this.pass, isForgotten: false, parent: undefined };
      this.known.set(file, known);
    }
    known.pass = this.pass;
    return known;
  }

  has(file: string): boolean {
    return this.known.has(file);
  }

  beginPass(): void {
    this.pass++;
  }

  forgetUnused(): void {
    this.known.forEach(({ pass }, file) => pass !== this.pass && this.forget(file));
  }

  /** Returns whether the path was cached. */
  forget(file: string): boolean {
    const known = this.known.get(file);
    if (known) known.isForgotten = true;
    return this.known.delete(file);
  }

  /** Handles a watcher's event for `file`, and returns whether it invalidated anything. */
  noteEvent(file: string): boolean {
    const own = this.known.get(file)?.stat.kind === 'directory' ? this.recheck(file) : this.forget(file);
    return this.recheck(path.dirname(file)) || own;
  }

  /** Forgets `file` if it has changed, and tells whether it had. */
  recheck(file: string): boolean {
    const known = this.known.get(file);
    if (!known) return false;
    const [then, now] = [known.stat, this.lstat(file)];
    const sameFile = then.kind === now.kind && then.inode === now.inode && then.device === now.device;
    // A directory that was only passed through, such as /tmp, may change all the time without mattering.
    const sameContent = (then.kind === 'directory' && !known.derived) || (!known.racy && isSameVersion(then, now));
    return !(sameFile && then.mode === now.mode && sameContent) && this.forget(file);
  }

  /** Rechecks these directories and all that lies below them, and tells whether anything had changed. */
  recheckWithin(directories: ReadonlySet<string>): boolean {
    const isCovered: (directory: string) => boolean = memoize(
      (directory) => directories.has(directory) || (directory !== '/' && isCovered(parentOf(directory))),
    );
    const files = [...this.known.keys()].filter((file) => directories.has(file) || isCovered(parentOf(file)));
    return files.filter((file) => this.recheck(file)).length > 0;
  }

  /** Rechecks the next `most` paths in turn, and tells whether any had changed. */
  sweep(most: number): boolean {
    let changed = false;
    for (let left = Math.min(most, this.known.size); left > 0; left--) {
      let next = this.sweepOrder.next();
      if (next.done) next = (this.sweepOrder = this.known.keys()).next();
      if (next.value !== undefined && this.recheck(next.value)) changed = true;
    }
    return changed;
  }

  /** The directories in which a change could matter, each with its inode. */
  directories(): Map<string, number> {
    const holders = new Set<CachedStat | undefined>();
    for (const known of this.known.values()) {
      if (known.stat.kind !== 'directory') holders.add(this.parentOf(known));
      else if (known.derived) holders.add(known);
    }
    return new Map([...holders].flatMap((one) => (one?.stat.kind === 'directory' ? [[one.file, one.stat.inode]] : [])));
  }

  private parentOf(known: CachedStat): CachedStat | undefined {
    if (known.parent?.isForgotten !== false)
      known.parent = this.known.get(known.file.slice(0, known.file.lastIndexOf('/')));
    return known.parent;
  }
}
