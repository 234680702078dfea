import type { Copy, State } from '../../drift/model';

/** The worst first. */
export const STATE_TITLES: Record<State, string> = {
  conflict: 'In conflict',
  edited: 'Edited on this host',
  unreviewed: 'Deployed uncommitted',
  missing: 'Missing',
  behind: 'Behind',
  'other-commit': 'From another commit',
  linked: 'Linked, not copied',
  'wrong-type': 'Not a file',
  unknown: 'Not checked',
  'in-sync': 'In sync',
};

export const STATES = Object.keys(STATE_TITLES) as State[];

export function worstFirst(a: Copy, b: Copy): number {
  return STATES.indexOf(a.verdict.state) - STATES.indexOf(b.verdict.state);
}

export function isHostEdit({ verdict: { state } }: Copy): boolean {
  return state === 'edited' || state === 'conflict';
}
