import type { Entry } from '../map/model';
import type { Copy } from './model';

const [OWNER_EXECUTE, WORLD_WRITE, ALL_WRITE] = [0o100, 0o002, 0o222];

/** The mode that a copy gets from us. Under a script it keeps the mode that it has, unless that is wrong. */
export function wantedMode({ modes, lock }: Entry, executableInGit: boolean, current: number | undefined): number {
  if (modes.owner === 'config') {
    return (modes.stated ?? (executableInGit ? 0o755 : 0o644)) & ~(lock && modes.stated === undefined ? ALL_WRITE : 0);
  }
  if (modes.stated.length > 0) {
    return (
      (current !== undefined && modes.stated.includes(current) ? current : (modes.stated.at(-1) ?? 0)) & ~WORLD_WRITE
    );
  }
  const executable = executableInGit || modes.executable;
  if (current === undefined || (executable && !(current & OWNER_EXECUTE))) return executable ? 0o755 : 0o644;
  return current & ~WORLD_WRITE;
}

/** The mode that a copy should have, where it has another. Out of sync, only world write is a fault of its own. */
export function modeFault({ entry, stat, wanted, verdict }: Copy): number | undefined {
  if (stat.kind !== 'file' || !wanted || verdict.state === 'unknown' || verdict.state === 'linked') return undefined;
  if (verdict.state !== 'in-sync' && !(stat.mode & WORLD_WRITE)) return undefined;
  const mode = wantedMode(entry, wanted.executable, stat.mode);
  return mode === stat.mode ? undefined : mode;
}
