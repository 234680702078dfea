import { scriptCommand } from '../../deploy/command';
import { expectToReadContents } from '../../deploy/contents';
import type { DeployFlags } from '../../deploy/plan-script';
import { inspectIfSettled } from '../../deploy/settled';
import { Inspector } from '../../engine/inspector';
import { compileSparingly } from '../../host/compilation';
import { awaitsRestart } from '../../state/sightings';
import { count } from '../../text/words';
import { requireMaps, type Context, type ExitCode } from '../context';
import { MARKS } from '../report/marks';

export interface DeployOptions extends DeployFlags {
  dryRun?: boolean;
  builtin?: boolean;
}

export async function deploy(context: Context, paths: string[], options: DeployOptions): Promise<ExitCode> {
  const mayRunScript = !options.builtin && paths.length === 0;
  const inspector = new Inspector(context.directory, context.machine);
  expectToReadContents(inspector.disk);
  // Past half of this, each kept source is an allocation of its own, and the default is smaller than most scripts.
  Buffer.poolSize = 1 << 20;
  compileSparingly();
  const mapped =
    paths.length > 0 || options.dryRun ? undefined : await inspector.readMaps('read').catch(() => undefined);
  const isBuiltin = mapped?.map.exists && !(mayRunScript && scriptCommand(mapped.map));
  const settled = isBuiltin && (await inspectIfSettled(inspector, mapped));
  if (settled && !awaitsRestart(context.machine)) {
    const { copies, targets } = settled;
    const locks = targets.length > 0 ? `, ${count(targets.length, 'target')} locked` : '';
    context.out.json({
      ok: true,
      dryRun: false,
      deployer: 'builtin',
      changes: [],
      refusals: [],
      notes: [],
      findings: [],
    });
    context.out.line(MARKS.done, [
      'bold',
      `Nothing to do: ${count(copies.length, 'entry', 'entries')} in sync${locks}.`,
    ]);
    return 0;
  }

  const { changing } = await import('../changing');
  return changing({ ...context, inspector }, options.dryRun ?? false, async (operator, narrator) => {
    if (mayRunScript) inspector.disk.cache.sweep(Infinity);
    const command = mayRunScript && scriptCommand((await requireMaps(inspector)).map);
    return command
      ? (await import('./by-script')).deployByScript(operator, narrator, command, options)
      : (await import('./builtin')).deployBuiltin(operator, narrator, paths, options);
  });
}
