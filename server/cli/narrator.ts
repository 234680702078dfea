import { lockRefusals } from '../deploy/lock-guards';
import { Refused, type Execution, type Operator } from '../deploy/operator';
import type { Plan } from '../deploy/plan';
import type { Report } from '../engine/doctor';
import { pendingRestarts } from '../engine/restarts';
import type { Finding } from '../rules/rule';
import { pidList } from '../rules/runtime/stale-process';
import { noteRepo } from '../state/repos';
import type { Action } from '../state/runs';
import type { Refusal } from '../text/refusal';
import { count, shellWord } from '../text/words';
import type { ExitCode } from './context';
import type { Output, Style } from './output';
import { findingAsJson } from './report/json';
import { MARKS } from './report/marks';
import { printRefusals } from './report/refusals';
import { printFindings } from './report/text';

const ACTION_STYLES: Partial<Record<Action, Style>> = {
  create: 'green',
  link: 'green',
  quarantine: 'red',
  remove: 'red',
};
const MAX_LISTED_CHANGES = 50;

/** Tells the story of one command that changes the host: as it goes to a person, and at its end to a program. */
export class Narrator {
  private readonly document: Record<string, unknown> = { changes: [], refusals: [], notes: [], findings: [] };

  constructor(
    readonly out: Output,
    private readonly operator: Operator,
    readonly dryRun: boolean,
  ) {}

  add(fields: Record<string, unknown>): void {
    Object.assign(this.document, fields);
  }

  /** Shows the plan, and ends the command if it must not run. */
  review(report: Required<Report>, action: string, plan: Plan, checkLocks = true): void {
    const { out, operator } = this;
    if (!this.dryRun) noteRepo(operator.effects.machine, report.examined.facts.root);
    const notes = [...(operator.recovery ? [operator.recovery.note] : []), ...plan.notes];
    this.add({
      notes,
      changes: plan.changes.map(({ action: kind, source, dest, precious }) => ({
        action: kind,
        source,
        dest,
        backup: precious,
      })),
    });
    // What loses nothing may be cut short; a preview shows all.
    const listed = plan.changes.filter(({ precious }, i) => this.dryRun || precious || i < MAX_LISTED_CHANGES);
    for (const { action: kind, source, dest, precious } of listed) {
      const origin = `${source === undefined ? '' : `  ← ${source}`}${precious && kind !== 'quarantine' ? '  (with a backup)' : ''}`;
      out.line('  ', [ACTION_STYLES[kind] ?? 'yellow', kind.padEnd(11)], out.path(dest), ['dim', origin]);
    }
    if (listed.length < plan.changes.length) out.line(['dim', `  and ${plan.changes.length - listed.length} more`]);
    for (const note of notes) out.line(MARKS.info, note);

    const refusals = [...plan.refusals, ...(checkLocks ? lockRefusals(report.examined, plan.changes) : [])];
    if (refusals.length === 0) return;
    const refused = new Refused(refusals);
    if (!this.dryRun) operator.audit(report, { action, outcome: 'refused', detail: refusals[0]?.message });
    throw refused;
  }

  /** Tells whether the changes stand. */
  executed({ outcome, backups }: Execution): boolean {
    const { out } = this;
    this.add({
      backups,
      ...(outcome.ok
        ? { unlockedMs: outcome.unlockedMs }
        : { failure: outcome.failure, undoFailure: outcome.undoFailure }),
    });
    if (backups !== undefined) out.line(MARKS.info, `What git does not hold is kept in ${out.path(backups)}.`);
    if (outcome.ok) return true;
    out.line(MARKS.error, `Failed: ${outcome.failure}.`);
    if (outcome.undoFailure === undefined) out.line('  Everything is as it was.');
    else out.line(`  Undoing it failed too: ${outcome.undoFailure}. \`driftlock doctor --fix\` tries again.`);
    return false;
  }

  /** Shows what is left to do, and gives the verdict. */
  conclude(report: Required<Report>, findings: readonly Finding[], ok: boolean, verdict: string): ExitCode {
    this.add({ findings: findings.map(findingAsJson) });
    printFindings(this.out, findings, report.examined.facts.root);
    this.out.line(ok ? MARKS.done : MARKS.error, ['bold', verdict]);
    if (report.examined.facts.runtime) this.nameRestarts(report);
    return ok ? 0 : 1;
  }

  private nameRestarts(report: Required<Report>): void {
    const restart = pendingRestarts(report);
    this.add({ restart });
    for (const { name, isService, pids } of restart) {
      const canRestart = report.examined.facts.runtime?.services.some((one) => one.name === name && one.restart);
      const how = isService && canRestart ? `  driftlock restart ${shellWord(name)}` : '';
      this.out.line(MARKS.warning, `Needs a restart: ${this.out.path(name)} (${pidList(pids)}).`, ['dim', how]);
    }
  }

  previewed({ changes }: Plan): ExitCode {
    this.out.line(['bold', `Dry run: ${count(changes.length, 'change')} planned, none made.`]);
    return 0;
  }

  private refused(refusals: readonly Refusal[]): ExitCode {
    this.add({ refusals });
    printRefusals(this.out, refusals);
    this.out.line(['bold', 'Refused: nothing was changed.']);
    return 1;
  }

  /** Waits for the command's work, tells of a refusal, and prints the document. */
  async finish(work: Promise<ExitCode>): Promise<ExitCode> {
    const exitCode = await work.catch((error: unknown) => {
      if (error instanceof Refused) return this.refused(error.refusals);
      throw error;
    });
    this.out.json({ ok: exitCode === 0, dryRun: this.dryRun, ...this.document });
    return exitCode;
  }
}
