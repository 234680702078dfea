import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from './errors';

export interface WatchListener {
  changed(path: string): void;
  /** One more directory is watched now. What happened before that sent no event. */
  ready(): void;
  /** Called once; no more events follow. */
  failed(error: unknown): void;
}

/** The sweep finds what becomes of a directory that is gone or closed to us. */
const LEFT_TO_THE_SWEEP = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

/**
 * Watches a changing set of directories, each without its subdirectories. An event is only a reason to look again, so
 * one watch for each directory does, where a library such as chokidar holds a watch and a record for every file.
 */
export class DirectoryWatcher {
  private readonly watched = new Map<string, { inode: number; watcher: fs.FSWatcher }>();
  private closed = false;

  constructor(private readonly listener: WatchListener) {}

  /** A directory with a new inode was replaced, and is watched anew. */
  watchOnly(directories: ReadonlyMap<string, number>): void {
    for (const [directory, { inode }] of this.watched) if (directories.get(directory) !== inode) this.stop(directory);
    for (const [directory, inode] of directories) if (!this.watched.has(directory)) this.start(directory, inode);
  }

  close(): void {
    this.closed = true;
    this.watchOnly(new Map());
  }

  private start(directory: string, inode: number): void {
    if (this.closed) return;
    try {
      const watcher = fs.watch(directory, (_, name) => {
        if (name !== null) this.listener.changed(path.join(directory, name));
        if (name !== null && name !== path.basename(directory)) return;
        // It may be the directory itself. Made again, it can have the same inode, and the old watch hears nothing.
        this.stop(directory);
        this.start(directory, inode);
        this.listener.changed(directory);
      });
      this.watched.set(directory, { inode, watcher: watcher.on('error', (error) => this.fail(error)) });
      this.listener.ready();
    } catch (error) {
      if (!LEFT_TO_THE_SWEEP.includes(codeOf(error) ?? '')) this.fail(error);
    }
  }

  private stop(directory: string): void {
    this.watched.get(directory)?.watcher.close();
    this.watched.delete(directory);
  }

  private fail(error: unknown): void {
    if (this.closed) return;
    this.close();
    this.listener.failed(error);
  }
}
