/** Entries as JSON at a quarter of the size. Thousands of them differ only in two paths and where these are written. */
import type { Place } from '../text/place';
import type { Entry } from './model';

type Kind = Omit<Entry, 'source' | 'dest'>;

export interface PackedEntries {
  /** What entries have in common. A place holds its file alone. */
  kinds: Kind[];
  /** For each entry, its source and its dest. */
  paths: string[];
  /** For each entry, the index of its kind and the ranges of its two places. */
  numbers: number[];
}

const NO_RANGE = [-1, 0, 0, 0];
const NUMBERS_PER_ENTRY = 1 + 2 * NO_RANGE.length;

function numbersOf(place: Place | undefined): number[] {
  const { start, end } = place?.range ?? {};
  return start && end ? [start.line, start.character, end.line, end.character] : NO_RANGE;
}

export function packEntries(entries: readonly Entry[]): PackedEntries {
  const packed: PackedEntries = { kinds: [], paths: [], numbers: [] };
  const indexes = new Map<string, number>();
  for (const { source, dest, declaredAt, sourceAt, ...rest } of entries) {
    const kind: Kind = Object.assign(rest, {
      declaredAt: declaredAt && { file: declaredAt.file },
      sourceAt: sourceAt && { file: sourceAt.file },
    });
    const key = JSON.stringify(kind);
    const index = indexes.get(key) ?? packed.kinds.push(kind) - 1;
    indexes.set(key, index);
    packed.paths.push(source, dest);
    packed.numbers.push(index, ...numbersOf(declaredAt), ...numbersOf(sourceAt));
  }
  return packed;
}

export function unpackEntries({ kinds, paths, numbers }: PackedEntries): Entry[] {
  const numberAt = (at: number): number => numbers[at] ?? -1;
  const placeAt = (place: Place | undefined, at: number): Place | undefined => {
    if (!place || numberAt(at) < 0) return place;
    const start = { line: numberAt(at), character: numberAt(at + 1) };
    return { file: place.file, range: { start, end: { line: numberAt(at + 2), character: numberAt(at + 3) } } };
  };
  // With every key in place before it is copied, the entries of a kind share one shape.
  const blanks = kinds.map((kind): Entry => ({
    source: '',
    dest: '',
    declaredAt: undefined,
    sourceAt: undefined,
    ...kind,
  }));
  return Array.from({ length: paths.length / 2 }, (_, index) => {
    const at = index * NUMBERS_PER_ENTRY;
    const entry = { ...(blanks[numberAt(at)] as Entry) };
    entry.source = paths[2 * index] ?? '';
    entry.dest = paths[2 * index + 1] ?? '';
    entry.declaredAt = placeAt(entry.declaredAt, at + 1);
    entry.sourceAt = placeAt(entry.sourceAt, at + 1 + NO_RANGE.length);
    return entry;
  });
}
