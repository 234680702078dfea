import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import type { Host } from './host';
import { sampleHost, type Scenario } from './scenario';

export const WORKER = 'ops/worker.py';
export const WORKER_COPY = '~/.agent/scripts/worker.py';
/** It ends by itself at last, should a test be killed. */
const WORKER_TEXT = 'import time\nimport paths\n\nprint("ready", flush=True)\ntime.sleep(120)\n';

/** Registers, commits and deploys a script that keeps running, and that imports `paths.py`. */
export function addWorker<H extends Host>(host: H): H {
  host.write(WORKER, WORKER_TEXT);
  host.register(`register "${WORKER}" "\${AGENT_HOME}/scripts/worker.py"`);
  host.commit();
  host.runScript();
  return host;
}

export const workerHost = () => addWorker(sampleHost());

/** Starts a program for the length of one test, and waits for its first output. */
export async function start(host: Host, [program, ...args]: string[], cwd = '/'): Promise<ChildProcess> {
  const child = spawn(program!, args, { cwd, env: host.env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => stop(child));
  await once(child.stdout, 'data');
  // A start time is known only to a few clock ticks.
  await sleep(40);
  return child;
}

export const startWorker = (host: Host, ...args: string[]) => start(host, ['python3', host.path(WORKER_COPY), ...args]);

export async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, 'exit');
}

/** Commit times have whole seconds, so a commit is provably later only in the next one. */
export const nextSecond = () => sleep(1030 - (Date.now() % 1000));

/** The `runtime` findings by the doctor's command line, which also notes what it sees. */
export const runtimeFindings = (host: Scenario) => host.json('doctor', '--only', 'runtime').findings;

/** A restart command as people write them: it ends the worker in the pid file, and starts another. */
export function addRestartScript(host: Host): { pidFile: string; restart: string[] } {
  const text = `[ ! -f ~/worker.pid ] || kill "$(cat ~/worker.pid)"\npython3 ${WORKER_COPY} >/dev/null 2>&1 &\necho $! >~/worker.pid\n`;
  host.write('~/restart.sh', text);
  // No test may reach the machine's own systemd.
  host.env.PATH = `${host.path('~/bin')}:${host.env.PATH}`;
  host.write('~/bin/systemd-run', '#!/bin/sh\nexit 1\n', 0o755);
  return { pidFile: '~/worker.pid', restart: ['sh', host.path('~/restart.sh')] };
}

/** Ends the process that a test's own restart script left in a pid file. */
export function stopByPidFile(host: Host, file = '~/worker.pid'): void {
  try {
    process.kill(Number(/\d+/.exec(host.read(file))![0]));
  } catch {
    // It was never started, or has ended.
  }
}
