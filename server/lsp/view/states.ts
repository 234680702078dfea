import type { Copy, State } from '../../drift/model';
import { STATE_WORDS } from '../state-words';

/** The worst first. */
export const STATES = Object.keys(STATE_WORDS) as State[];

export function titleOf(state: State): string {
  return STATE_WORDS[state].replace(/^./, (first) => first.toUpperCase());
}

export function worstFirst(a: Copy, b: Copy): number {
  return STATES.indexOf(a.verdict.state) - STATES.indexOf(b.verdict.state);
}

export function isHostEdit({ verdict: { state } }: Copy): boolean {
  return state === 'edited' || state === 'conflict';
}
