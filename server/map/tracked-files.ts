/** A set of repo-relative paths that can also be asked for what lies below a directory. */
export class TrackedFiles {
  readonly all: readonly string[];
  private readonly known: ReadonlySet<string>;

  constructor(files: Iterable<string>) {
    this.known = new Set(files);
    this.all = [...this.known].sort();
  }

  has(file: string): boolean {
    return this.known.has(file);
  }

  /** Paths relative to `directory`. */
  below(directory: string): string[] {
    const prefix = directory === '.' ? '' : `${directory}/`;
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.all[middle] ?? '') < prefix) low = middle + 1;
      else high = middle;
    }
    const found: string[] = [];
    for (let file = this.all[low]; file?.startsWith(prefix); file = this.all[++low])
      found.push(file.slice(prefix.length));
    return found;
  }
}
