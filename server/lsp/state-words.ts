import type { Copy, State, Verdict } from '../drift/model';
import type { LockState } from '../lock/targets';
import { groupBy } from '../text/collections';
import { count } from '../text/words';

const STATE_WORDS: Record<State, string> = {
  'in-sync': 'in sync',
  behind: 'behind',
  unreviewed: 'deployed uncommitted',
  edited: 'edited on this host',
  conflict: 'in conflict',
  missing: 'missing',
  'wrong-type': 'not a file',
  linked: 'linked',
  unknown: 'not checked',
  'other-commit': 'from another commit',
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
