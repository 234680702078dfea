import type { Copy, State, Verdict } from '../drift/model';
import type { LockState } from '../lock/targets';
import { groupBy } from '../text/collections';
import { count } from '../text/words';

/** The worst first. */
export const STATE_WORDS: Record<State, string> = {
  conflict: 'in conflict',
  edited: 'edited on this host',
  unreviewed: 'deployed uncommitted',
  missing: 'missing',
  behind: 'behind',
  'other-commit': 'from another commit',
  linked: 'linked',
  'wrong-type': 'not a file',
  unknown: 'not checked',
  'in-sync': 'in sync',
};

export const LOCK_WORDS: Record<LockState, string | undefined> = {
  locked: 'locked',
  unlocked: 'unlocked',
  unknown: 'lock unknown',
  none: undefined,
};

export function stateInWords(verdict: Verdict): string {
  const commits = verdict.state === 'behind' ? verdict.commits : undefined;
  return commits === undefined ? STATE_WORDS[verdict.state] : `${count(commits, 'commit')} behind`;
}

/** "2 behind, 1 missing". */
export function tallyStates(copies: readonly Copy[]): string[] {
  const byState = groupBy(copies, ({ verdict }) => verdict.state);
  return [...byState].map(([state, group]) => `${group.length} ${STATE_WORDS[state]}`);
}
