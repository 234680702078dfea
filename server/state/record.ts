import { stateDirectory, type Machine } from '../host/machine';
import { readStored } from './stored';

/** What we last wrote to a dest. */
export interface RecordRow {
  /** Of the whole file. */
  sha256?: string;
  /** HEAD at the time. */
  commit?: string;
  /** In milliseconds since 1970. */
  at: number;
}

/** By physical path. It is the host's, not a repo's, so it outlives a move of the repo. */
export type DeployRecord = Record<string, RecordRow | undefined>;

export function recordFile(machine: Machine): string {
  return `${stateDirectory(machine)}/record.json`;
}

export function readRecord(machine: Machine): DeployRecord {
  return readStored<{ dests: DeployRecord }>(recordFile(machine), 'dests')?.dests ?? {};
}
