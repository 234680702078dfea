import type { CommandLine } from '../host/run';
import type { DeployMap } from '../map/model';

/** The repo's own deploy command; undefined where the built-in deployer does the work. */
export function scriptCommand({ config: { deploy }, script }: DeployMap): CommandLine | undefined {
  const command = typeof deploy === 'object' ? deploy.command : deploy;
  if (command === 'builtin') return undefined;
  const [program, ...args] = command ?? (script ? ['bash', script.source.replace(/^-/, './-')] : []);
  return program === undefined ? undefined : [program, ...args];
}
