import { stateDirectory, type Machine } from '../host/machine';
import { fields, optional, tableOf, text } from './shapes';
import { readStored } from './stored';

/** A host's edit that was brought into the working tree. */
export interface Adopted {
  /** Of the whole copy. */
  sha256: string;
  /** HEAD's blob of the source at the time. */
  over: string;
  /** The blob that the source then became. */
  result?: string;
}

/** By physical path. */
export type Adoptions = Record<string, Adopted | undefined>;

export function adoptionsFile(machine: Machine): string {
  return `${stateDirectory(machine)}/adopted.json`;
}

export function readAdoptions(machine: Machine): Adoptions {
  const shape = fields({ dests: tableOf(fields({ sha256: text, over: text, result: optional(text) })) });
  return (readStored(adoptionsFile(machine), shape) as { dests: Adoptions } | undefined)?.dests ?? {};
}
