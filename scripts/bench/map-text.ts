import { setTimeout as sleep } from 'node:timers/promises';
import { SCRIPT } from '../../test/support/host';
import { LspSession } from '../../test/support/lsp-session';
import { benchHost } from './hosts';
import { median, type Benchmark, type Row } from './measure';

const ROUNDS = 15;
const PAUSE_MS = 300;

/** Each request is the first after a new report, so none finds its index made. */
async function timeRequest(session: LspSession, method: string, label: string, text: string): Promise<Row> {
  const line = text.split('\n').findLastIndex((one) => one.startsWith('register "jobs/'));
  const params = {
    textDocument: { uri: session.uriOf(SCRIPT) },
    position: { line, character: 'register "jobs/'.length },
  };
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    session.type(SCRIPT, `${text}# ${method} ${round}\n`);
    await sleep(PAUSE_MS + text.length / 300);
    const start = performance.now();
    const answer = await session.connection.sendRequest(`textDocument/${method}`, params);
    times.push(performance.now() - start);
    if (!JSON.stringify(answer).includes('job_')) throw new Error(`${method} gave no answer`);
  }
  return {
    label,
    result: `${median(times).toFixed(1)} ms`,
    detail: `slowest of ${ROUNDS}: ${Math.max(...times).toFixed(0)} ms`,
  };
}

async function* requests(): AsyncIterable<Row> {
  for (const size of [400, 3000]) {
    const host = benchHost(size);
    const session = new LspSession(host);
    try {
      await session.initialize();
      session.open(SCRIPT);
      await sleep(size + 1500);
      const entries = `${size.toLocaleString('en')} entries`;
      yield await timeRequest(session, 'hover', `Hover, ${entries}`, host.read(SCRIPT));
      yield await timeRequest(session, 'completion', `Completion, ${entries}`, host.read(SCRIPT));
    } finally {
      session.stop();
      host.dispose();
    }
  }
}

export const mapTextBenchmarks: Record<string, Benchmark> = { 'map-text': requests };
