import { planClean } from '../deploy/plan-clean';
import { count } from '../text/words';
import { changing } from './changing';
import type { Context, ExitCode } from './context';

export function clean(context: Context, _: string[], options: { dryRun?: boolean }): Promise<ExitCode> {
  return changing(context, options.dryRun ?? false, async (operator, narrator) => {
    const report = await operator.examine({ fromHead: true });
    const { changes, notes } = planClean(report, operator.recordsOf(report));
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
