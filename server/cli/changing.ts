import type { Effects } from '../deploy/effects';
import { hostLocks } from '../deploy/locks';
import { Operator } from '../deploy/operator';
import { whileInterruptible } from '../host/interrupt';
import { diskWrites } from '../host/writes';
import type { Context, ExitCode } from './context';
import { Narrator } from './narrator';
import { progressBar } from './progress';

export function operatorFor(
  { directory, machine, out, inspector }: Context,
  interrupt = new AbortController().signal,
): Operator {
  const effects: Effects = {
    machine,
    writes: diskWrites,
    locksFor: (settings) => hostLocks(machine, settings),
    interrupt,
    onProgress: progressBar(out),
  };
  return new Operator(directory, effects, inspector);
}

/** Runs a command as the host's only writer. A dry run takes no lock and writes nothing, not even a log line. */
export function changing(
  context: Context,
  dryRun: boolean,
  work: (operator: Operator, narrator: Narrator) => Promise<ExitCode>,
): Promise<ExitCode> {
  return whileInterruptible((interrupt) => {
    const operator = operatorFor(context, interrupt);
    const narrator = new Narrator(context.out, operator, dryRun);
    return narrator.finish(dryRun ? work(operator, narrator) : operator.exclusively(() => work(operator, narrator)));
  });
}
