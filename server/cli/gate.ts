import { stableLauncher } from '../agents/install/hook-command';
import { judgeCommit, type GateVerdict } from '../deploy/gate';
import { installGate } from '../deploy/gate-install';
import { Refused, type Operator } from '../deploy/operator';
import { Inspector, type Mapped } from '../engine/inspector';
import { NotARepoError } from '../host/git/repo';
import { readStaged } from '../host/git/staged';
import { whileInterruptible } from '../host/interrupt';
import { count } from '../text/words';
import { operatorFor } from './changing';
import { requireMaps, type Context, type ExitCode } from './context';
import { MARKS } from './report/marks';
import { printRefusals } from './report/refusals';

export function gate(context: Context, _: string[], options: { install?: boolean }): Promise<ExitCode> {
  return options.install
    ? install(context)
    : whileInterruptible((interrupt) => check(context, operatorFor(context, interrupt)));
}

async function check({ machine, out }: Context, operator: Operator): Promise<ExitCode> {
  const mapped = await mapsOfCommit(operator.doctor.inspector);
  // A shared hooks directory runs us in repos that have nothing to do with Driftlock.
  if (!mapped?.committedMap.exists) {
    out.json({ ok: true, refusals: [], deployed: [], notes: [] } satisfies GateVerdict & { ok: boolean });
    return 0;
  }
  const report = await operator.reexamine({ fromHead: true });
  const verdict = await judgeCommit(operator, report, await readStaged(mapped.checkout.repo, machine.env));
  const { refusals, deployed } = verdict;
  const notes = [
    ...mapped.uncommitted.map((source) => `${source} has uncommitted changes; the map is read from HEAD.`),
    ...(operator.recovery ? [operator.recovery.note] : []),
    ...verdict.notes,
  ];
  const ok = refusals.length === 0;
  if (!ok || deployed.length > 0 || machine.env.AGENT_ID) {
    const detail = deployed.length > 0 ? `deployed ${count(deployed.length, 'staged file')}` : refusals[0]?.message;
    operator.audit(report, { action: 'gate', outcome: ok ? 'done' : 'refused', detail });
  }

  out.json({ ok, refusals, deployed, notes });
  for (const note of notes) out.line(MARKS.info, note);
  for (const dest of deployed) out.line('  ', ['yellow', 'deployed   '], out.path(dest), ['dim', '  as staged']);
  printRefusals(out, refusals);
  if (!ok) out.line(['bold', 'Driftlock blocks this commit.']);
  else if (deployed.length === 0) out.line(MARKS.done, 'Driftlock: every locked copy matches HEAD.');
  return ok ? 0 : 1;
}

/** Undefined in the hook of a repo that only `--git-dir` leads to, such as one for dotfiles. */
async function mapsOfCommit(inspector: Inspector): Promise<Mapped | undefined> {
  try {
    return await inspector.readMaps();
  } catch (error) {
    if (error instanceof NotARepoError && inspector.machine.env.GIT_DIR !== undefined) return undefined;
    throw error;
  }
}

async function install({ directory, machine, out }: Context): Promise<ExitCode> {
  const mapped = await requireMaps(new Inspector(directory, machine));
  const { disk, repo, tracked } = mapped.checkout;
  try {
    const installation = await installGate(mapped, {
      stable: stableLauncher(disk, machine),
      node: process.execPath,
      cli: disk.real(process.argv[1] ?? ''),
    });
    const { hook, changed, kept } = installation;
    out.json({ ok: true, ...installation, refusals: [] });
    out.line(MARKS.done, `${out.path(hook)} ${changed ? 'now' : 'already'} runs the gate.`);
    if (kept !== undefined) out.line(`  The earlier hook is kept as ${out.path(kept)}, and runs first.`);
    if (changed && tracked.has(hook.slice(repo.root.length + 1)))
      out.line("  It is tracked, and names this host's paths. Elsewhere it looks for `driftlock` on PATH.");
    return 0;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    out.json({ ok: false, changed: false, refusals: error.refusals });
    printRefusals(out, error.refusals);
    return 1;
  }
}
