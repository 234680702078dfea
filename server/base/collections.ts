export type NonEmpty<T> = [T, ...T[]];

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, NonEmpty<T>> {
  const groups = new Map<K, NonEmpty<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** `flatMap` for long lists: in Node 20 the built-in one takes ten times as long over each item. */
export function collect<T, R>(items: readonly T[], convert: (item: T, index: number) => readonly R[]): R[] {
  const results: R[] = [];
  items.forEach((item, index) => {
    for (const result of convert(item, index)) results.push(result);
  });
  return results;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

/** Like `memoize`, but a result is dropped together with the object that it was computed from. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

export function commonest<T>(items: readonly T[]): T | undefined {
  return [...groupBy(items, (item) => item).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Long lists are memoised in slices of this length. A memo for each item would cost more to check than it saves. */
export const SLICE = 200;

const slicesByFirstItem = new WeakMap<object, readonly object[]>();

/** A slice with the same items as one of an earlier list is that same array. */
const slicesOf = memoizeWeakly((items: readonly object[]) =>
  chunks(items, SLICE).map((slice) => {
    const last = slicesByFirstItem.get(slice[0] as object);
    if (last?.length === slice.length && slice.every((item, i) => item === last[i])) return last;
    slicesByFirstItem.set(slice[0] as object, slice);
    return slice;
  }),
);

/**
 * Converts a list slice by slice, and again only those slices in which an item was replaced. `convert` must depend on the
 * items alone, and neither a list nor its items may change once it was converted.
 */
export function memoizeBySlice<T extends object, R>(
  convert: (slice: readonly T[]) => R[],
): (items: readonly T[]) => R[] {
  const resultsOf = memoizeWeakly((slice: readonly object[]) => convert(slice as readonly T[]));
  return (items) => ([] as R[]).concat(...slicesOf(items).map(resultsOf));
}

export function memoizeFilter<T extends object>(test: (item: T) => unknown): (items: readonly T[]) => T[] {
  return memoizeBySlice((slice) => slice.filter(test));
}
