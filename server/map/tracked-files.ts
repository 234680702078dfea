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
    const prefixLength = directory === '.' ? 0 : directory.length + 1;
    return this.all.slice(...this.rangeBelow(directory)).map((file) => file.slice(prefixLength));
  }

  countBelow(directory: string): number {
    const [start, end] = this.rangeBelow(directory);
    return end - start;
  }

  private rangeBelow(directory: string): [start: number, end: number] {
    // "0" is the character after "/".
    return directory === '.' ? [0, this.all.length] : [this.placeOf(`${directory}/`), this.placeOf(`${directory}0`)];
  }

  /** How many paths sort before `text`. */
  private placeOf(text: string): number {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.all[middle] ?? '') < text) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
