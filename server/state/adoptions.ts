import { stateDirectory, type Machine } from '../host/machine';
import { readStored } from './stored';

/** A host's edit that was brought into the working tree. */
export interface Adopted {
  /** Of the whole copy. */
  sha256: string;
  /** HEAD's blob of the source at the time. */
  over: string;
}

/** By physical path. */
export type Adoptions = Record<string, Adopted | undefined>;

export function adoptionsFile(machine: Machine): string {
  return `${stateDirectory(machine)}/adopted.json`;
}

export function readAdoptions(machine: Machine): Adoptions {
  return readStored<{ dests: Adoptions }>(adoptionsFile(machine), 'dests')?.dests ?? {};
}
