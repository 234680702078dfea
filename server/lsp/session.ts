import { setTimeout as sleep } from 'node:timers/promises';
import { Doctor, type Examined, type Report } from '../engine/doctor';
import { EarlyFindings } from '../engine/early-findings';
import { noteSeenCopies } from '../engine/seen-copies';
import { causeOf } from '../host/errors';
import { NotARepoError } from '../host/git/repo';
import { shrinkHeap } from '../host/process/heap';
import type { Machine } from '../host/machine';
import { expectManyParses } from '../host/python-parser';
import { DirectoryWatcher } from '../host/watcher';
import { CONFIG_FILE } from '../map/config/config-file';
import type { Finding } from '../rules/rule';
import { isWithin } from '../base/paths';
import { messageOf } from '../base/words';

interface SessionOptions {
  machine: Machine;
  watch: boolean;
  onReport: () => void;
  warn: (message: string) => void;
  log: (error: unknown) => void;
}

/** Long enough for a write to follow its truncation, and for a burst of events to share one refresh. */
const SETTLE_MS = 5;
const SWEEP_INTERVAL_MS = 1000;
/** How many paths one sweep checks. While the watcher works, the sweep is only for changes that send no event. */
const SWEEP_BUDGET = { watching: 500, noMap: 100 };
const RETRY_EVERY_SWEEPS = 5;
/** Long enough that nobody is typing, since shrinking the heap takes as long as a refresh. */
const SHRINK_AFTER_QUIET_SWEEPS = 20;
/** How long a report waits for the analysis of files that are not open. The rest follows in a later one. */
const ANALYSIS_PATIENCE_MS = 40;
/** From this many entries on, a refresh takes long enough that the drift findings are published before the rest. */
const MANY_ENTRIES = 1000;

/** Keeps one repo's report current. File events report most changes at once, and a periodic sweep finds the rest. */
export class RepoSession {
  /** Unset in a folder with no map. */
  report: Report | undefined;
  /** What the lints find in a repo with no map. Unset in any other folder. */
  unmappedFindings: Finding[] | undefined;
  private latest: Report | undefined;
  hasReported = false;
  private readonly doctor: Doctor;
  private readonly open = new Set<string>();
  private early: EarlyFindings | undefined;
  private watcher: DirectoryWatcher | undefined;
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP_INTERVAL_MS);
  private sweeps = 0;
  private quietSweeps = 0;
  private timer: NodeJS.Timeout | undefined;
  private catchUp: NodeJS.Timeout | undefined;
  private readonly waiting: (() => void)[] = [];
  private state: 'idle' | 'refreshing' | 'outdated' | 'closed' = 'idle';

  constructor(
    readonly root: string,
    private readonly options: SessionOptions,
  ) {
    expectManyParses();
    this.doctor = new Doctor(root, options.machine);
    if (options.watch) this.watcher = this.createWatcher();
    this.refreshSoon();
  }

  setUnsavedText(file: string, text: string | undefined): void {
    const isNewlyOpen = !this.open.has(file) && isWithin(this.root, file);
    if (text === undefined) this.open.delete(file);
    else this.open.add(file);
    if (this.doctor.inspector.disk.setUnsavedText(file, text) || isNewlyOpen) this.refreshSoon(0);
  }

  noteChange(file: string): void {
    if (this.doctor.inspector.disk.cache.noteEvent(file)) this.refreshSoon();
  }

  /** Resolves once the report includes every change that was noted so far. */
  async settled(): Promise<void> {
    // The refresh under way may have begun too early, but the one after it has not.
    for (let left = 2; left > 0 && this.state !== 'closed' && (this.state !== 'idle' || this.timer); left--) {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  recheck(): Promise<void> {
    if (this.doctor.inspector.disk.cache.sweep(Infinity)) this.refreshSoon();
    return this.settled();
  }

  close(): void {
    this.state = 'closed';
    for (const resolve of this.waiting.splice(0)) resolve();
    clearInterval(this.sweeper);
    clearTimeout(this.timer);
    clearTimeout(this.catchUp);
    this.watcher?.close();
  }

  private createWatcher(): DirectoryWatcher {
    const newlyWatched = new Set<string>();
    return new DirectoryWatcher({
      changed: (file) => this.noteChange(file),
      ready: (directory) => {
        newlyWatched.add(directory);
        clearTimeout(this.catchUp);
        this.catchUp = setTimeout(() => {
          if (this.doctor.inspector.disk.cache.recheckWithin(newlyWatched)) this.refreshSoon();
          newlyWatched.clear();
        }, SETTLE_MS * 4);
      },
      failed: (error) => {
        this.watcher = undefined;
        this.options.warn(`Driftlock can't watch for changes (${causeOf(error)}), and polls once a second instead.`);
      },
    });
  }

  private refreshSoon(afterMs = SETTLE_MS): void {
    if (this.state === 'refreshing') this.state = 'outdated';
    if (this.state === 'idle') this.timer ??= setTimeout(() => void this.refresh(), afterMs);
  }

  private async refresh(): Promise<void> {
    this.timer = undefined;
    this.state = 'refreshing';
    this.quietSweeps = 0;
    const latest = await this.examine();
    const state = this.state as typeof RepoSession.prototype.state;
    if (state === 'closed') return;
    const isUnmapped = latest?.isUnmapped === true;
    const report = isUnmapped ? undefined : latest;
    this.latest = latest;
    this.report = report;
    this.unmappedFindings = isUnmapped ? latest.findings : undefined;
    this.hasReported = true;
    this.options.onReport();
    for (const resolve of this.waiting.splice(0)) resolve();
    if (report?.examined) noteSeenCopies(report.examined.inspection);
    void latest?.examined?.backlog?.then(() => {
      if (this.latest === latest) this.refreshSoon();
    });

    const { cache } = this.doctor.inspector.disk;
    cache.forgetUnused();
    this.state = 'idle';
    // Directories are watched once things are quiet, so that starting watchers never delays a diagnostic.
    if (state === 'outdated') this.refreshSoon();
    else this.watcher?.watchOnly(report?.examined ? cache.directories() : new Map());
  }

  private async examine(): Promise<Report | undefined> {
    const { disk } = this.doctor.inspector;
    const has = (name: string): boolean => disk.stat(`${this.root}/${name}`).kind !== 'absent';
    const isLarge = (this.report?.examined?.inspection.copies.length ?? 0) >= MANY_ENTRIES;
    const early = (this.early = isLarge ? (this.early ?? new EarlyFindings()) : undefined);
    try {
      const report = await this.doctor.examine({
        caller: 'editor',
        open: this.open,
        analysisTimeoutMs: ANALYSIS_PATIENCE_MS,
        onEarlyReport: early && ((report) => this.showEarly(report, early.begin(report.findings))),
      });
      if (report?.examined) early?.complete(report.findings);
      // If git is not installed, a folder with neither `.git` nor a config should still get no report.
      return report?.examined || has('.git') || has(CONFIG_FILE) ? report : undefined;
    } catch (error) {
      if (!(error instanceof NotARepoError)) this.options.log(error);
      return error instanceof NotARepoError && !has(CONFIG_FILE) ? undefined : this.doctor.failure(messageOf(error));
    }
  }

  /** The facts that are gathered later are taken from the last report, as their findings are. */
  private async showEarly(early: Report & { examined: Examined }, findings: Finding[] | undefined): Promise<void> {
    const last = this.report;
    if (!findings || !last?.examined || early.isUnmapped || this.state === 'closed') return;
    const facts = { ...last.examined.facts, ...early.examined.facts };
    this.report = { ...early, findings, agent: last.agent, examined: { ...early.examined, findings, facts } };
    this.options.onReport();
    // The connection writes on later turns of the event loop, and the rest of the refresh would delay that.
    await sleep(1);
  }

  private sweep(): void {
    const { disk } = this.doctor.inspector;
    const inspection = this.report?.examined?.inspection;
    // Some kernels send no event when the immutable flag changes, so lock targets are checked in every sweep.
    const urgent = [`${this.root}/${CONFIG_FILE}`, ...(inspection?.targets.map(({ path }) => disk.real(path)) ?? [])];
    const budget = !inspection ? SWEEP_BUDGET.noMap : this.watcher ? SWEEP_BUDGET.watching : Infinity;
    const changes = [...urgent.map((file) => disk.cache.recheck(file)), disk.cache.sweep(budget)];
    // A deployer can die, its marker can expire and git can be repaired, all without a change to any file that we read.
    const isRetryDue = this.report && !inspection && ++this.sweeps % RETRY_EVERY_SWEEPS === 0;
    if (changes.includes(true) || inspection?.deployer !== undefined || isRetryDue) this.refreshSoon();
    else if (inspection && this.state === 'idle') void this.sweepProcesses();
    if (inspection && ++this.quietSweeps === SHRINK_AFTER_QUIET_SWEEPS) shrinkHeap();
  }

  private async sweepProcesses(): Promise<void> {
    if (await this.doctor.runtimeFinder.processes.hasChanged()) this.refreshSoon();
  }
}
