import { lockRefusals } from '../deploy/lock-guards';
import { Refused, type Operator } from '../deploy/operator';
import { planFix } from '../deploy/plan-fix';
import { whileInterruptible } from '../host/interrupt';
import { count } from '../text/words';
import { operatorFor } from './changing';
import type { Context } from './context';

export interface Fixes {
  done: string[];
  /** Why something was not fixed. */
  refused: string[];
}

/** Recovers, mends modes and relocks: only what can't lose data or widen access. */
export function fix(context: Context, groups: readonly string[]): Promise<Fixes> {
  return whileInterruptible(async (interrupt) => {
    const operator = operatorFor(context, interrupt);
    const fixes: Fixes = { done: [], refused: [] };
    try {
      await operator.exclusively(() => mend(operator, groups, fixes));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      fixes.refused.push(error.message);
    }
    return fixes;
  });
}

async function mend(operator: Operator, groups: readonly string[], { done, refused }: Fixes): Promise<void> {
  if (operator.recovery) done.push(operator.recovery.note);
  const report = await operator.examine({ groups, fromHead: true });
  const { changes } = planFix(report);
  const blocked = lockRefusals(report.examined, changes);
  refused.push(...blocked.map(({ message }) => message));
  if (changes.length > 0 && blocked.length === 0) {
    const { outcome } = await operator.execute(report, { kind: 'fix' }, changes);
    if (outcome.ok) done.push(`Mended the mode of ${count(changes.length, 'copy', 'copies')}.`);
    else refused.push(`The modes were not mended: ${outcome.failure}.`);
  }

  const unlocked = report.findings.filter(({ rule }) => rule === 'lock/unlocked').length;
  if (unlocked === 0) return;
  const cause = await operator.relock(report);
  operator.audit(report, { action: 'lock', outcome: cause === undefined ? 'done' : 'failed', detail: cause });
  if (cause === undefined) done.push(`Locked ${count(unlocked, 'target')}.`);
  else refused.push(`Not all targets could be locked: ${cause}.`);
}
