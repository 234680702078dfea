import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';

interface WatchListener {
  changed(path: string): void;
  /** The directory is watched now. Changes made in it before this moment sent no event. */
  ready(directory: string): void;
  /** Called once; no more events follow. */
  failed(error: unknown): void;
}

/**
 * Watches a changing set of directories, each without its subdirectories. A directory that is gone or unreadable is no
 * failure: the caller's periodic sweep finds out what became of it.
 */
export class DirectoryWatcher {
  private readonly watched = new Map<string, { inode: number; watcher: FSWatcher }>();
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
      // An event is only a reason to look again, so chokidar need not track the files. Ignoring them leaves one watch
      // for each directory, whose raw events still name the file and are never held back.
      const watcher = watch(directory, {
        backend: 'native',
        depth: 0,
        atomic: false,
        followSymlinks: false,
        ignorePermissionErrors: true,
        ignored: (file) => file !== directory,
      });
      this.watched.set(directory, { inode, watcher });
      watcher.on('ready', () => this.listener.ready(directory)).on('error', (error) => this.fail(error));
      watcher.on('raw', (_, name: string | null, details) => {
        // While a directory is missing, chokidar watches its parent.
        const { watchedPath = directory } = details as { watchedPath?: string };
        if (name !== null) this.listener.changed(path.resolve(watchedPath, name));
        if (name !== null && name !== path.basename(directory)) return;
        // The directory itself may have been made again. A new watcher emits `ready`, so the caller checks for missed changes.
        this.stop(directory);
        this.start(directory, inode);
        this.listener.changed(directory);
      });
    } catch (error) {
      this.fail(error);
    }
  }

  private stop(directory: string): void {
    const { watcher } = this.watched.get(directory) ?? {};
    this.watched.delete(directory);
    watcher?.close().catch((error: unknown) => this.fail(error));
  }

  private fail(error: unknown): void {
    if (this.closed) return;
    this.close();
    this.listener.failed(error);
  }
}
