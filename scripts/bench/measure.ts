export interface Row {
  label: string;
  result: string;
  detail: string;
}

export type Benchmark = () => Iterable<Row> | AsyncIterable<Row>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export interface Contender {
  /** Not timed. */
  prepare?: () => void;
  run: () => void;
}

function time({ prepare, run }: Contender): number {
  prepare?.();
  const start = performance.now();
  run();
  return performance.now() - start;
}

/** Times the two in turn, so that a busy machine slows both. The first round only warms the caches. */
export function ratio(label: string, rounds: number, ours: Contender, peer: Contender): Row {
  const pairs = Array.from({ length: rounds + 1 }, () => [time(ours), time(peer)] as const).slice(1);
  const [oursMs, peerMs] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
  const result = `${median(pairs.map(([a, b]) => a / b)).toFixed(2)}×`;
  return { label, result, detail: `${oursMs.toFixed(0)} ms against ${peerMs.toFixed(0)} ms, ${rounds} pairs` };
}
