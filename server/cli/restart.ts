import type { Operator } from '../deploy/operator';
import { restart as restartService } from '../deploy/restart';
import { pidList } from '../rules/runtime/stale-process';
import { shellLine } from '../text/words';
import { operatorFor } from './changing';
import type { Context, ExitCode } from './context';
import { MARKS } from './report/marks';

export async function restart(
  context: Context,
  [name = '']: string[],
  options: { timeout: string },
): Promise<ExitCode> {
  const { out, machine } = context;
  const timeoutMs = Number(options.timeout) * 1000;
  if (!(timeoutMs > 0)) throw new Error(`--timeout takes a number of seconds, not "${options.timeout}"`);
  const operator = operatorFor(context);
  const look = (): ReturnType<Operator['reexamine']> => operator.reexamine({ groups: ['runtime'], remember: true });
  const report = await look();
  const { root, map, runtime } = report.examined.facts;
  const service = runtime?.services.find((candidate) => candidate.name === name);
  if (!service) {
    const known = runtime?.services.map((candidate) => candidate.name).join(', ');
    const hint = `Describe it under \`services\` in driftlock.json${known ? `, or name one of: ${known}` : ''}`;
    throw new Error(
      `there is no service "${name}". ${map.configErrors.length > 0 ? 'driftlock.json has errors' : hint}`,
    );
  }

  const fail = (failure: string, remedy: string, details: object = {}): ExitCode => {
    out.json({ ok: false, service: name, ...details, failure });
    out.line(MARKS.error, ['bold', `${name} was not restarted: ${failure}.`]);
    out.line('  ', MARKS.remedy, remedy);
    return 1;
  };
  const { deployer } = report.examined.inspection;
  if (deployer !== undefined) return fail(`a deploy is under way, by ${deployer}`, 'Wait until it has ended.');
  const command = service.restart;
  if (!command) return fail('no command is known for it', 'Give it a `restart` command in driftlock.json.');

  const shown = shellLine(command);
  out.line(['bold', `Restarting ${name}`], ['dim', ` with ${shown}`]);
  const { failure, ...outcome } = await restartService({
    service,
    command,
    directory: root,
    env: { ...machine.env, ...map.variables },
    timeoutMs,
    look: async () => (await look()).examined.facts.runtime,
  });
  operator.audit(report, { action: 'restart', outcome: failure === undefined ? 'done' : 'failed', detail: name });
  const details = { command, ...outcome, previousPids: service.processes.map(({ pid }) => pid) };
  if (failure !== undefined) return fail(failure, `Run \`${shown}\` in a terminal to see its output.`, details);
  out.json({ ok: true, service: name, ...details });
  out.line(MARKS.done, ['bold', `${name} (${pidList(outcome.pids)}) now runs what is deployed.`]);
  return 0;
}
