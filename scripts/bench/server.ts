import { setTimeout as sleep } from 'node:timers/promises';
import { LspSession } from '../../test/support/lsp-session';
import { benchHost, jobName } from './hosts';
import { median, type Benchmark, type Row } from './measure';

const ROUNDS = 15;
const SETTLE_MS = 250;

function until(session: LspSession, holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    session.onDiagnostics = () => {
      if (holds()) resolve();
    };
  });
}

/** From `change` until the file has a diagnostic. `revert` must clear it. */
async function latency(
  label: string,
  session: LspSession,
  file: string,
  change: (round: number) => void,
  revert: () => void,
): Promise<Row> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(SETTLE_MS);
    const start = performance.now();
    change(round);
    await until(session, () => session.diagnosticsOf(file).length > 0);
    times.push(performance.now() - start);
    await sleep(SETTLE_MS);
    revert();
    await until(session, () => session.diagnosticsOf(file).length === 0);
  }
  return {
    label,
    result: `${median(times).toFixed(0)} ms`,
    detail: `slowest of ${ROUNDS}: ${Math.max(...times).toFixed(0)} ms`,
  };
}

function serverOn(size: number): Benchmark {
  return async function* () {
    const host = benchHost(size);
    const start = performance.now();
    const session = new LspSession(host);
    const entries = size.toLocaleString('en');
    try {
      await session.initialize();
      yield {
        label: `Server start to first report, ${entries} entries`,
        result: `${(performance.now() - start).toFixed(0)} ms`,
        detail: 'one run',
      };
      await sleep(1500);

      const [source, copy] = [`jobs/${jobName(0)}`, `~/.agent/scripts/${jobName(0)}`];
      const deployed = host.read(copy);
      const edit = (round: number): void => host.append(copy, `# edit ${round}\n`);
      yield await latency(`Edit on disk to diagnostic, ${entries}`, session, source, edit, () =>
        host.write(copy, deployed),
      );

      const python = host.read(source);
      session.open(source);
      const typeImport = (round: number): void => session.type(source, `${python}import job_2  # ${round}\n`);
      yield await latency(`Keystroke to import diagnostic, ${entries}`, session, source, typeImport, () =>
        session.type(source, python),
      );

      const script = host.read('ops/update.sh');
      session.open('ops/update.sh');
      const type = (round: number): void =>
        session.type('ops/update.sh', script.replace('\nstamped()', `\nregister "job${round}\nstamped()`));
      const kilobytes = Math.round(script.length / 1000);
      yield await latency(`Keystroke to diagnostic, ${kilobytes} KB script`, session, 'ops/update.sh', type, () =>
        session.type('ops/update.sh', script),
      );
    } finally {
      session.stop();
      host.dispose();
    }
  };
}

/** Eight lines of the kind that deploy scripts are made of. */
function shellStep(index: number): string {
  return `step_${index}() {
  local from="$ROOT/jobs/${index}" to="\${DEST:-$HOME/.agent}/jobs/${index}"
  [[ -d "$from" ]] || { log "no $from"; return 1; }
  rm -rf "$to.old" && mkdir -p "$(dirname "$to")"
  for name in run.sh check.py; do install -m 755 "$from/$name" "$to/$name"; done
  git -C "$ROOT" log -1 --format=%H -- "$from" | tee "$to/commit" >/dev/null
}
step_${index} || log "step ${index} failed"
`;
}

function pythonStep(index: number): string {
  return `def step_${index}(db, name):
    target = os.path.join(ROOT, "jobs", f"${index}-{name}")
    if not os.path.exists(target):
        subprocess.run(["git", "-C", ROOT, "checkout", "--", target], check=True)
    with open(target) as stream:
        rows = [line.strip() for line in stream]
    return db.execute("SELECT state FROM jobs WHERE name = ?", (name,)).fetchall(), rows

`;
}

const LONG_SCRIPTS = [
  { file: 'ops/long.sh', head: 'log() { echo "$*" >&2; }\n', step: shellStep, fault: 'chmod 777 "$to"' },
  { file: 'ops/long.py', head: 'import os, pickle, subprocess\n', step: pythonStep, fault: 'pickle.loads(blob)' },
];

async function* scriptRules(): AsyncIterable<Row> {
  const host = benchHost(400);
  const session = new LspSession(host);
  try {
    await session.initialize();
    for (const { file, head, step, fault } of LONG_SCRIPTS) {
      const text = head + Array.from({ length: 250 }, (_, index) => step(index)).join('');
      host.write(file, text);
      session.open(file);
      await sleep(1500);
      const type = (round: number): void => session.type(file, `${text}${fault} # ${round}\n`);
      const label = `Keystroke to script diagnostic, 2,000 lines of ${file.endsWith('.py') ? 'Python' : 'shell'}`;
      yield await latency(label, session, file, type, () => session.type(file, text));
    }
  } finally {
    session.stop();
    host.dispose();
  }
}

export const serverBenchmarks: Record<string, Benchmark> = {
  'small-server': serverOn(400),
  'large-server': serverOn(3000),
  'script-rules': scriptRules,
};
