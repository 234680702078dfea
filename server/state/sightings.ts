import { attempt, lstat, readJsonFile } from '../host/files';
import { stateDirectory, type Machine } from '../host/machine';
import { isAlive } from '../host/processes';
import { diskWrites, replaceFile } from '../host/writes';
import { fields, flag, number, optional, tableOf, text } from './shapes';
import { FORMAT_VERSION, toStored } from './stored';

/** What a file held when we first saw it together with a process. */
export interface Sighting {
  /** Git's id for its content, less the header. */
  id: string;
  at: number;
  /** It had not been written since the process started, so this is what the process loaded. */
  isLoaded: boolean;
}

export interface SeenProcess {
  image?: string;
  /** When we saw that it had executed a program anew, which its start time does not show. */
  reloadedAt?: number;
  isStale?: boolean;
  /** By real path. */
  files: Record<string, Sighting | undefined>;
}

/** By the key of each process. No clock can confuse it, and a restarted process starts afresh. */
export type Sightings = Record<string, SeenProcess | undefined>;

const isSeenProcess = fields({
  image: optional(text),
  reloadedAt: optional(number),
  files: tableOf(fields({ id: text, at: number, isLoaded: flag })),
});

function sightingsFile(machine: Machine): string {
  return `${stateDirectory(machine)}/sightings.json`;
}

function readDocument(machine: Machine): { version?: unknown; processes?: unknown } | undefined {
  return attempt(() => readJsonFile(sightingsFile(machine)) as object | null).value ?? undefined;
}

/** Losing them loses only evidence, so a damaged file counts as empty. */
export function readSightings(machine: Machine): Sightings {
  const { version, processes } = readDocument(machine) ?? {};
  const rows = version === FORMAT_VERSION ? Object.entries((processes ?? {}) as Sightings) : [];
  return Object.fromEntries(rows.filter(([, seen]) => isSeenProcess(seen)));
}

/** Whether a process that was stale at the last look still runs. This costs no listing of all processes. */
export function awaitsRestart(machine: Machine): boolean {
  return Object.entries(readSightings(machine)).some(([key, seen]) => {
    const [pid, birthmark = ''] = key.split('-');
    return seen?.isStale === true && isAlive({ pid: Number(pid), birthmark });
  });
}

/** Never fails: a full or read-only disk must not keep the doctor from answering. */
export async function saveSightings(machine: Machine, processes: Sightings): Promise<void> {
  // Under sudo, root would leave a state directory that its user can't write.
  if (machine.isRoot && lstat(machine.home).owner !== 0) return;
  if (Number(readDocument(machine)?.version) > FORMAT_VERSION) return;
  attempt(() => diskWrites.makeDirectory(stateDirectory(machine), 'private'));
  await replaceFile(diskWrites, sightingsFile(machine), toStored({ processes }), { mode: 0o600 }).catch(
    () => undefined,
  );
}
