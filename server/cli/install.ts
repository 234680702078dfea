import { installRefusals } from '../deploy/install-guards';
import { Refused, type Operator } from '../deploy/operator';
import type { Report } from '../engine/doctor';
import { lookUp } from '../engine/lookup';
import { agrees } from '../host/prompt';
import { runInTerminal, type CommandLine } from '../host/run';
import type { Entry } from '../map/model';
import { isRootCopy } from '../map/root-copy';
import { GROUPS } from '../rules';
import { listSome, shellLine } from '../text/words';
import { operatorFor } from './changing';
import type { Context, ExitCode } from './context';
import { Narrator } from './narrator';
import { MARKS } from './report/marks';

/** It takes no writer's lock: we write nothing, and a question may stay open for long. */
export function install(context: Context, [path = '']: string[]): Promise<ExitCode> {
  const operator = operatorFor(context);
  const narrator = new Narrator(context.out, operator, false);
  return narrator.finish(runInstaller(operator, narrator, path));
}

async function runInstaller(operator: Operator, narrator: Narrator, path: string): Promise<ExitCode> {
  const { out } = narrator;
  const { entry, report } = await guarded(operator, narrator, path);
  const { root, head, show, copies } = report.examined.facts;
  const command = entry.installer as CommandLine;
  const shown = shellLine(command);
  narrator.add({ source: entry.source, dest: entry.dest, command });
  const state = copies.find((copy) => copy.entry === entry)?.verdict.state;
  if (state === 'edited' || state === 'conflict')
    out.line(MARKS.warning, `${show(entry.dest)} was edited on this host. No backup of it is made.`);

  if (!(await agrees(`The installer of ${show(entry.dest)} is:\n\n    ${show(shown)}\n\nRun it in ${show(root)}?`)))
    throw new Refused([{ message: 'The installer was not run.', remedy: 'Answer y to run it.' }]);
  // The tree may have changed while the question stood.
  if ((await guarded(operator, narrator, path)).report.examined.facts.head !== head)
    throw new Refused([{ message: 'HEAD has moved since the command was shown.', remedy: 'Run this again.' }]);

  const { env } = operator.effects.machine;
  const installerExitCode = await runInTerminal(command, { cwd: root, env, outputToStderr: out.format !== 'text' });
  narrator.add({ installerExitCode });
  if (installerExitCode !== 0) out.line(MARKS.warning, `${shown} exited ${installerExitCode}.`);

  const after = await operator.reexamine({ groups: GROUPS, fromHead: true, remember: true });
  const isDone = after.examined.facts.copies.some(
    (copy) => copy.entry.dest === entry.dest && copy.verdict.state === 'in-sync',
  );
  const detail = `${entry.dest}: ${shown} exited ${installerExitCode}`;
  operator.audit(after, { action: 'install', outcome: isDone ? 'done' : 'failed', detail });
  const findings = after.findings.filter(({ dest }) => dest === entry.dest);
  const verdict = isDone
    ? `${show(entry.dest)} is as HEAD has it.`
    : `Not done: ${show(entry.dest)} still differs from HEAD.`;
  return narrator.conclude(after, findings, isDone, verdict);
}

/** The root copy that `path` names, if its installer may be run. */
async function guarded(
  operator: Operator,
  narrator: Narrator,
  path: string,
): Promise<{ entry: Entry; report: Required<Report> }> {
  // Looking at the processes first lets the last look tell which of them now have old code.
  const report = await operator.examine({ groups: ['runtime'], fromHead: true, remember: true });
  const { inspection, facts } = report.examined;
  const { byDest, bySource } = lookUp(inspection, operator.directory, path);
  const [entry, ...others] = [...byDest, ...bySource].filter(isRootCopy);
  if (!entry && inspection.uncommitted.length > 0) {
    const message = `HEAD's map has no root copy ${facts.show(path)}, and ${listSome(inspection.uncommitted)} is not committed.`;
    throw new Refused([{ message, remedy: 'Review it and commit.' }]);
  }
  if (!entry) throw new Error(`${path} is neither a root copy nor the source of one`);
  if (others.length > 0) {
    const dests = listSome([entry, ...others].map(({ dest }) => facts.show(dest)));
    throw new Refused([{ message: `That names more than one root copy: ${dests}.`, remedy: 'Name one of them.' }]);
  }
  narrator.review(
    report,
    'install',
    { changes: [], notes: [], refusals: await installRefusals(report.examined, entry) },
    false,
  );
  return { entry, report };
}
