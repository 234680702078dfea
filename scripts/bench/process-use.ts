/** What a running process uses, from Linux's /proc. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export const CAN_READ_USE = process.platform === 'linux';
const MS_PER_TICK = 10;
const QUIET = { forMs: 1000, cpuMs: 20, triesAtMost: 120 };

/** User and system time, with that of the children which it has waited for. */
export function cpuMsOf(pid: number): number {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * MS_PER_TICK;
}

/** How long its main thread has had a core. Unlike a latency, this leaves out the wait for one on a busy machine. */
export function mainThreadMsOf(pid: number): number {
  return CAN_READ_USE ? parseInt(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6 : NaN;
}

export function residentMibOf(pid: number): number {
  return Number(/^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Lets a server finish the work that follows its start. */
export async function untilQuiet(pid: number): Promise<void> {
  if (!CAN_READ_USE) return sleep(5000);
  for (let tries = 0; tries < QUIET.triesAtMost; tries++) {
    const before = cpuMsOf(pid);
    await sleep(QUIET.forMs);
    if (cpuMsOf(pid) - before <= QUIET.cpuMs) return;
  }
  throw new Error('the server never came to rest');
}
