import { attempt, readBytes } from './files';
import { codeOf } from './errors';

/** A process id, and a mark that tells it from a later process with the same id. */
export interface ProcessIdentity {
  pid: number;
  birthmark: string;
}

export function ownIdentity(): ProcessIdentity {
  return { pid: process.pid, birthmark: birthmarkOf(process.pid) ?? '' };
}

export function isAlive({ pid, birthmark }: ProcessIdentity): boolean {
  if (process.platform === 'linux') return birthmarkOf(pid) === birthmark;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** The boot and the clock tick in which it started. Undefined once it has ended, even if nobody has reaped it. */
function birthmarkOf(pid: number): string | undefined {
  const stat = attempt(() => readBytes(`/proc/${pid}/stat`).toString()).value;
  const [state, ...fields] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
  if (state === undefined || state === 'Z') return undefined;
  const boot = attempt(() => readBytes('/proc/sys/kernel/random/boot_id').toString('latin1', 0, 8)).value ?? '';
  return `${boot}x${fields[18]}`;
}
