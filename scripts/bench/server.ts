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

export const serverBenchmarks: Record<string, Benchmark> = {
  'small-server': serverOn(400),
  'large-server': serverOn(3000),
};
