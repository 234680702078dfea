import type { State } from '../drift/model';
import { Inspector, isDrifted, locksOf, type Inspection } from '../engine/inspector';
import { lockRowOf, type LockState } from '../lock/targets';
import { faultsOfMap } from '../map/model';
import { groupBy } from '../text/collections';
import { lineNumberOf } from '../text/place';
import { count } from '../text/words';
import { requireInspection, type Context, type ExitCode } from './context';
import type { Output } from './output';
import { LOCK_STYLES } from './report/marks';

interface Row {
  source: string;
  dest: string;
  state: State;
  lock: LockState;
}

export async function status(
  { directory, machine, out, inspector = new Inspector(directory, machine) }: Context,
  _: string[],
  options: { all?: boolean },
): Promise<ExitCode> {
  const inspection = await requireInspection(inspector);
  const { copies, map } = inspection;
  const lockOf = locksOf(inspection);
  const entries: Row[] = [
    ...copies.map((copy) => ({
      source: copy.entry.source,
      dest: copy.entry.dest,
      state: copy.verdict.state,
      lock: lockOf(copy),
    })),
    ...map.unresolved.flatMap(({ entry }): Row[] => (entry ? [{ ...entry, state: 'unknown', lock: 'none' }] : [])),
  ];
  const targets = inspection.targets.map(lockRowOf);
  const problems = problemsOf(inspection, out);
  const commit = inspection.checkout.repo.head ?? null;

  out.json({ entries, targets, problems, deploying: inspection.deployer !== undefined, commit });
  if (out.format === 'text') {
    printRows(
      out,
      entries.filter(({ state, lock }) => options.all ?? (state !== 'in-sync' || lock !== 'none')),
    );
    for (const { path, flag } of inspection.targets.filter(({ entry }) => !entry)) {
      out.line(' '.repeat(13), [LOCK_STYLES[flag.lock], flag.lock.padEnd(9)], out.path(path));
    }
    for (const problem of problems) out.line(['red', 'Not checked: '], problem);
    if (inspection.deployer !== undefined) out.line(['cyan', `A deploy is under way, by ${inspection.deployer}.`]);
    out.line(['bold', `${count(entries.length, 'entry', 'entries')}${tally(entries.map(({ state }) => state))}.`]);
    if (targets.length > 0)
      out.line(['bold', `${count(targets.length, 'lock target')}${tally(targets.map(({ lock }) => lock))}.`]);
  }
  return problems.length > 0 || copies.some(isDrifted) || targets.some(({ lock }) => lock !== 'locked') ? 1 : 0;
}

function problemsOf({ map, checkout }: Inspection, out: Output): string[] {
  const problems = faultsOfMap(map).map(({ at, message }) => `${out.path(at.file)}:${lineNumberOf(at)}: ${message}`);
  return checkout.repo.head === undefined ? ['the repo has no commits', ...problems] : problems;
}

function printRows(out: Output, rows: readonly Row[]): void {
  for (const { source, dest, state, lock } of rows) {
    out.line(
      [state === 'in-sync' ? 'green' : 'yellow', state.padEnd(13)],
      [LOCK_STYLES[lock], (lock === 'none' ? '' : lock).padEnd(9)],
      out.path(dest),
      ['dim', `  ← ${source}`],
    );
  }
}

function tally(words: readonly string[]): string {
  const counts = [...groupBy(words, (word) => word)].map(([word, group]) => `${group.length} ${word}`);
  return counts.length > 0 ? `: ${counts.join(', ')}` : '';
}
