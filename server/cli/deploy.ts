import { Refused, type Operator } from '../deploy/operator';
import { inScope, planBuiltin } from '../deploy/plan-builtin';
import { planScript, scriptCommand, type DeployFlags } from '../deploy/plan-script';
import { runScript } from '../deploy/run-script';
import type { Copy } from '../drift/model';
import type { Report } from '../engine/doctor';
import { isDrifted, type Mapped } from '../engine/inspector';
import { lookUp } from '../engine/lookup';
import type { CommandLine } from '../host/run';
import { isComplete, type Entry } from '../map/model';
import { isRootCopy } from '../map/root-copy';
import { runDirectory } from '../state/runs';
import { count, shellWord, shortCommit } from '../text/words';
import { changing, type Narrator } from './changing';
import { requireMaps, type Context, type ExitCode } from './context';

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

async function deployByScript(
  operator: Operator,
  narrator: Narrator,
  command: CommandLine,
  options: DeployOptions,
): Promise<ExitCode> {
  const { out } = narrator;
  const report = await operator.examine();
  const plan = planScript(report.examined, options);
  const shown = command.map(shellWord).join(' ');
  narrator.add({ deployer: 'script', command });
  out.line(['bold', `Deploying ${shortCommit(report.examined.facts.head ?? '')}`], ['dim', ` with ${shown}`]);
  narrator.review(report, 'deploy', plan, false);
  if (narrator.dryRun) return narrator.previewed(plan);

  const precious = [...plan.changes, ...plan.atRisk].filter((change) => change.precious);
  // Judged by HEAD as it is by then, since a script may pull.
  const relock = async (): Promise<void> =>
    void (await operator.relock(
      await operator.reexamine().catch(() => ({ ...report, examined: withFlagsUnknown(report) })),
    ));
  out.line();
  const { run, exitCode } = await runScript(
    report.examined.inspection,
    { command, precious, outputToStderr: out.format !== 'text', relock },
    operator.effects,
  );
  out.line();
  const backups = precious.length > 0 ? runDirectory(operator.effects.machine, run.id) : undefined;
  narrator.add({ scriptExitCode: exitCode });
  narrator.executed({ outcome: { ok: true }, backups });
  if (exitCode !== 0) out.line(['yellow', '▲ '], `${shown} exited ${exitCode}.`);

  const after = await operator.reexamine();
  const result = verify(narrator, after, after.examined.facts.copies, options);
  operator.audit(after, {
    action: 'script',
    outcome: result === 0 ? 'done' : 'failed',
    run: run.id,
    changes: plan.changes.length,
    backups,
    detail: `${shown} exited ${exitCode}`,
  });
  return result;
}

/** For a repo that the script left unreadable: the targets are those from before, and their flags are read afresh. */
function withFlagsUnknown({ examined }: Required<Report>): Required<Report>['examined'] {
  const targets = examined.facts.targets.map((target) => ({
    ...target,
    flag: { lock: 'unknown' as const, cause: 'not read yet' },
  }));
  return { ...examined, facts: { ...examined.facts, targets } };
}

async function deployBuiltin(
  operator: Operator,
  narrator: Narrator,
  paths: readonly string[],
  options: DeployOptions,
): Promise<ExitCode> {
  const report = await operator.examine({ fromHead: true });
  const { facts, inspection } = report.examined;
  if (!facts.map.exists)
    throw new Refused([
      { message: 'HEAD has no map, and a deploy reads the map from HEAD.', remedy: 'Commit driftlock.json.' },
    ]);
  const chosenIn = (mapped: Mapped): Set<Entry> | undefined =>
    paths.length > 0 ? chosenEntries(mapped, operator.directory, paths) : undefined;
  const chosen = chosenIn(inspection);
  const plan = await planBuiltin(report, { ...options, chosen }, operator.recordsOf(report));
  narrator.add({ deployer: 'builtin' });
  narrator.out.line(
    ['bold', `Deploying ${shortCommit(facts.head ?? '')}`],
    ['dim', options.workingTree ? ' and the working tree' : ''],
  );
  narrator.review(report, 'deploy', plan);
  if (narrator.dryRun) return narrator.previewed(plan);

  const execution = await operator.execute(report, { kind: 'deploy' }, plan.changes, chosen ? undefined : facts.head);
  const isUntouched = plan.changes.length === 0 && facts.targets.every(({ flag }) => flag.lock === 'locked');
  const after = isUntouched ? report : await operator.reexamine({ fromHead: true });
  if (!narrator.executed(execution)) {
    return narrator.conclude(
      after,
      after.findings.filter(({ rule }) => rule.startsWith('lock/')),
      false,
      'Not deployed.',
    );
  }
  return verify(
    narrator,
    after,
    inScope(after.examined.facts.copies, chosenIn(after.examined.inspection)),
    options,
    plan.changes.length,
  );
}

function chosenEntries(mapped: Mapped, directory: string, paths: readonly string[]): Set<Entry> {
  return new Set(
    paths.flatMap((path) => {
      const { byDest, bySource } = lookUp(mapped, directory, path);
      if (byDest.length + bySource.length === 0)
        throw new Error(`${path} is neither a source nor a deployed copy in HEAD's map`);
      return [...byDest, ...bySource];
    }),
  );
}

/** Our own check, which alone decides the exit code. */
function verify(
  narrator: Narrator,
  report: Required<Report>,
  copies: readonly Copy[],
  { workingTree }: DeployFlags,
  changes?: number,
): ExitCode {
  const { facts } = report.examined;
  const isAsAsked = ({ verdict }: Copy): boolean =>
    workingTree === true && verdict.state === 'unreviewed' && verdict.stillInTree;
  const ours = copies.filter(({ entry }) => !isRootCopy(entry));
  const wrong = ours.filter((copy) => isDrifted(copy) && !isAsAsked(copy)).length;
  const isPartial = copies.length < facts.copies.length;
  const dests = new Set(copies.map(({ entry }) => entry.dest));
  const unlocked = facts.targets.filter(
    ({ flag, entry }) => flag.lock !== 'locked' && (!isPartial || dests.has(entry?.dest ?? '')),
  ).length;
  const isUnread = !isPartial && !isComplete(facts.map);

  const remaining = report.findings.filter(
    ({ severity, dest, rule }) =>
      severity !== 'info' && (!isPartial || dests.has(dest ?? '') || rule.startsWith('lock/')),
  );
  const faults = [
    wrong > 0 && `${count(wrong, 'entry is', 'entries are')} out of sync`,
    unlocked > 0 && `${count(unlocked, 'target is', 'targets are')} not locked`,
    isUnread && 'part of the map could not be read',
  ].filter(Boolean);
  if (faults.length > 0) return narrator.conclude(report, remaining, false, `Not done: ${faults.join(', ')}.`);
  const lead =
    changes === undefined ? 'Deployed' : changes === 0 ? 'Nothing to do' : `Deployed ${count(changes, 'change')}`;
  const locks = facts.targets.length > 0 && !isPartial ? `, ${count(facts.targets.length, 'target')} locked` : '';
  return narrator.conclude(
    report,
    remaining,
    true,
    `${lead}: ${count(ours.length, 'entry', 'entries')} ${ours.some(isAsAsked) ? 'as in the working tree' : 'in sync'}${locks}.`,
  );
}
