import { lockRowOf } from '../lock/targets';
import { changing } from './changing';
import type { Context, ExitCode } from './context';

export function helperLock(context: Context): Promise<ExitCode> {
  return changing(context, false, async (operator, narrator) => {
    const before = await operator.examine();
    const cause = await operator.relock(before);
    const after = await operator.reexamine();
    const targets = after.examined.facts.targets.filter(({ stat }) => stat.kind !== 'absent');
    const isLocked = targets.every(({ flag }) => flag.lock === 'locked');
    narrator.add({ targets: targets.map(lockRowOf) });
    if (targets.length === 0) return narrator.conclude(after, [], true, 'Nothing is there to lock.');

    operator.audit(after, { action: 'lock', outcome: isLocked ? 'done' : 'failed', detail: cause });
    const findings = after.findings.filter(({ rule }) => rule.startsWith('lock/'));
    return narrator.conclude(
      after,
      findings,
      isLocked,
      isLocked ? 'Every target is locked.' : `Not all targets are locked${cause ? `: ${cause}` : ''}.`,
    );
  });
}
