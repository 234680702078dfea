import path from 'node:path';
import type { Entry } from '../map/model';
import { groupBy, type NonEmpty } from '../text/collections';
import type { FileTree } from './model';

/** The host as the map will have it. Renames are in, and whatever else lies about is not. */
export class Layout implements FileTree {
  private readonly byDest: Map<string, NonEmpty<Entry>>;
  private readonly byModuleName: Map<string, NonEmpty<Entry>>;
  private readonly directories = new Set<string>();
  private readonly directoryNames = new Set<string>();

  /** `physical` follows the links among a path's parents. */
  constructor(
    entries: readonly Entry[],
    readonly physical: (file: string) => string,
  ) {
    this.byDest = groupBy(entries, ({ dest }) => physical(dest));
    this.byModuleName = groupBy(entries, ({ dest }) => moduleNameOf(dest) ?? '');
    const files = [...this.byDest.keys(), ...entries.map(({ dest }) => dest)];
    for (const parent of new Set(files.map((file) => file.slice(0, file.lastIndexOf('/'))))) {
      for (let at = parent; !this.directories.has(at); at = path.dirname(at)) {
        this.directories.add(at);
        this.directoryNames.add(path.basename(at));
      }
    }
  }

  entriesAt(file: string): readonly Entry[] {
    return this.byDest.get(this.physical(file)) ?? [];
  }

  hasFile(file: string): boolean {
    return this.entriesAt(file).length > 0;
  }

  hasDirectory(directory: string): boolean {
    return this.directories.has(path.dirname(this.physical(`${directory}/-`)));
  }

  modulesNamed(name: string): readonly Entry[] {
    return this.byModuleName.get(name) ?? [];
  }

  /** Spares the search for most imports, which name nothing of ours. */
  mayHold(name: string): boolean {
    return this.byModuleName.has(name) || this.directoryNames.has(name);
  }
}

/** `util` for `util.py` and for `util/__init__.py`. */
export function moduleNameOf(file: string): string | undefined {
  if (!file.endsWith('.py')) return undefined;
  const stem = file.slice(0, -(file.endsWith('/__init__.py') ? '/__init__.py' : '.py').length);
  return stem.slice(stem.lastIndexOf('/') + 1);
}
