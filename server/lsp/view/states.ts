import type { Copy, State } from '../../drift/model';
import { count } from '../../text/words';

/** The worst first. */
export const STATE_TITLES: Record<State, string> = {
  conflict: 'In conflict',
  edited: 'Edited on this host',
  unreviewed: 'Deployed uncommitted',
  missing: 'Missing',
  behind: 'Behind',
  'other-commit': 'From another commit',
  linked: 'Linked, not copied',
  'wrong-type': 'Wrong type',
  unknown: 'Not checked',
  'in-sync': 'In sync',
};

export const STATES = Object.keys(STATE_TITLES) as State[];

export function worstFirst(a: Copy, b: Copy): number {
  return STATES.indexOf(a.verdict.state) - STATES.indexOf(b.verdict.state);
}

/** Follows "the copy is". */
export function stateInWords({ verdict }: Copy): string {
  if (verdict.state === 'behind' && verdict.commits !== undefined) return `${count(verdict.commits, 'commit')} behind`;
  if (verdict.state === 'wrong-type') return `a ${verdict.found}`;
  return STATE_TITLES[verdict.state].toLowerCase();
}

export function isHostEdit({ verdict: { state } }: Copy): boolean {
  return state === 'edited' || state === 'conflict';
}
