import path from 'node:path';
import { Refused } from '../deploy/operator';
import type { PlannedChange } from '../deploy/plan';
import { planClean } from '../deploy/plan-clean';
import type { Disk } from '../host/disk';
import { unique } from '../text/collections';
import { expandTilde, isWithin } from '../text/paths';
import { count, printable } from '../text/words';
import { changing } from './changing';
import type { Context, ExitCode } from './context';

export function clean(context: Context, paths: string[], options: { dryRun?: boolean }): Promise<ExitCode> {
  return changing(context, options.dryRun ?? false, async (operator, narrator) => {
    const report = await operator.examine({ fromHead: true });
    const { changes: all, notes } = planClean(report, operator.recordsOf(report));
    const changes =
      paths.length > 0 && notes.length === 0
        ? named(all, paths, context, report.examined.inspection.checkout.disk)
        : all;
    // What a deploy only notes is all that this command was asked to do.
    const plan = {
      changes,
      notes: [],
      refusals: notes.map((message) => ({ message, remedy: '`driftlock doctor --only map` tells why.' })),
    };
    narrator.review(report, 'clean', plan);
    if (narrator.dryRun) return narrator.previewed(plan);
    if (changes.length === 0) return narrator.conclude(report, [], true, 'No orphans.');

    const isDone = narrator.executed(await operator.execute(report, { kind: 'clean' }, changes));
    const verdict = `Quarantined ${count(changes.length, 'orphan')}; \`driftlock rollback\` undoes that.`;
    return narrator.conclude(report, [], isDone, isDone ? verdict : 'Not cleaned.');
  });
}

function named(
  orphans: readonly PlannedChange[],
  paths: string[],
  { directory, machine }: Context,
  disk: Disk,
): PlannedChange[] {
  return unique(
    paths.flatMap((given) => {
      const file = disk.physical(path.resolve(directory, expandTilde(given, machine.home)));
      const covered = orphans.filter(({ dest }) => isWithin(file, dest));
      if (covered.length > 0) return covered;
      throw new Refused([
        { message: `${printable(given)} is no orphan.`, remedy: '`driftlock clean --dry-run` lists them.' },
      ]);
    }),
  );
}
