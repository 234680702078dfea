import type { Machine } from '../host/machine';
import type { Writes } from '../host/writes';
import type { Locks } from './locks';

/** The means by which a command changes the host. */
export interface Effects {
  machine: Machine;
  writes: Writes;
  locksFor: (settings: Locks['settings']) => Locks;
  /** Aborted with the name of a signal. */
  interrupt: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}
