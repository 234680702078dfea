import { watch, type FSWatcher } from 'chokidar';

export interface WatchListener {
  changed(path: string): void;
  /** One more directory is watched now. What happened before that sent no event. */
  ready(): void;
  /** Called once; no more events follow. */
  failed(error: unknown): void;
}

/** Watches a changing set of directories, each without its subdirectories. */
export class DirectoryWatcher {
  // One watcher each: chokidar ignores for good whatever lies below a path that it was told to unwatch.
  private readonly watched = new Map<string, { inode: number; watcher: FSWatcher }>();
  private closed = false;

  constructor(private readonly listener: WatchListener) {}

  /** A directory with a new inode was replaced, and is watched anew. */
  watchOnly(directories: ReadonlyMap<string, number>): void {
    for (const [directory, { inode, watcher }] of this.watched) {
      if (directories.get(directory) === inode) continue;
      this.watched.delete(directory);
      void watcher.close();
    }
    if (this.closed) return;
    for (const [directory, inode] of directories) {
      if (!this.watched.has(directory)) this.watched.set(directory, { inode, watcher: this.start(directory) });
    }
  }

  close(): void {
    this.closed = true;
    this.watchOnly(new Map());
  }

  private start(directory: string): FSWatcher {
    const watcher = watch(directory, {
      depth: 0,
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      atomic: false,
    });
    return watcher
      .on('all', (event, path) => {
        // A directory made again may get the same inode, so its removal must end this watch.
        if (event === 'unlinkDir' && path === directory) {
          this.watched.delete(directory);
          void watcher.close();
        }
        this.listener.changed(path);
      })
      .on('ready', () => this.listener.ready())
      .on('error', (error) => {
        if (this.closed) return;
        this.close();
        this.listener.failed(error);
      });
  }
}
