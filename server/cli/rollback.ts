import { lastRun, planRollback } from '../deploy/plan-rollback';
import { count, shortCommit } from '../text/words';
import { changing } from './changing';
import type { Context, ExitCode } from './context';

export function rollback(
  context: Context,
  _: string[],
  options: { force?: boolean; dryRun?: boolean },
): Promise<ExitCode> {
  return changing(context, options.dryRun ?? false, async (operator, narrator) => {
    const report = await operator.examine({ fromHead: true });
    const { facts, inspection } = report.examined;
    // Undoing an interrupted deploy is the rollback that was asked for; going on would undo the one before it too.
    if (operator.recovery?.wasUndone) return narrator.conclude(report, [], true, operator.recovery.note);

    const ownsDest = (dest: string): boolean =>
      facts.map.entries.some((entry) => inspection.checkout.disk.physical(entry.dest) === dest);
    const run = lastRun(context.machine, facts.root, ownsDest);
    const plan = planRollback(report.examined, run, options.force ?? false, operator.recordsOf(report));
    if (run)
      narrator.out.line([
        'bold',
        `Rolling back the ${run.kind === 'script' ? 'deploy' : run.kind} of ${shortCommit(run.commit)}`,
      ]);
    narrator.review(report, 'rollback', plan);
    if (narrator.dryRun) return narrator.previewed(plan);

    const isDone = narrator.executed(
      await operator.execute(report, { kind: 'rollback', undoes: run?.id }, plan.changes, run?.scriptCommit),
    );
    const after = await operator.doctor.withRuntime(await operator.reexamine({ fromHead: true }));
    const isLocked = after.examined.facts.targets.every(
      ({ flag, stat }) => flag.lock === 'locked' || stat.kind === 'absent' || stat.kind === 'link',
    );
    const lockFindings = after.findings.filter(({ rule }) => rule.startsWith('lock/'));
    const verdict = `Rolled back ${count(plan.changes.length, 'change')}${isLocked ? '' : ', but not all targets are locked'}.`;
    return narrator.conclude(after, lockFindings, isDone && isLocked, isDone ? verdict : 'Not rolled back.');
  });
}
