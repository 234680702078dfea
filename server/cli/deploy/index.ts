import { scriptCommand, type DeployFlags } from '../../deploy/plan-script';
import { changing } from '../changing';
import { requireMaps, type Context, type ExitCode } from '../context';
import { deployBuiltin } from './builtin';
import { deployByScript } from './by-script';

export interface DeployOptions extends DeployFlags {
  dryRun?: boolean;
  builtin?: boolean;
}

export function deploy(context: Context, paths: string[], options: DeployOptions): Promise<ExitCode> {
  return changing(context, options.dryRun ?? false, async (operator, narrator) => {
    const { map } = await requireMaps(operator.doctor.inspector);
    const command = options.builtin || paths.length > 0 ? undefined : scriptCommand(map);
    return command
      ? deployByScript(operator, narrator, command, options)
      : deployBuiltin(operator, narrator, paths, options);
  });
}
