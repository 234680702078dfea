import type { LockState } from '../../lock/targets';
import type { Piece, Style } from '../output';

/** What a line starts with. The first three are the levels of findings. */
export const MARKS = {
  error: ['red', '✖ '],
  warning: ['yellow', '▲ '],
  info: ['cyan', 'ℹ '],
  done: ['green', '✔ '],
  unknown: ['yellow', '? '],
  remedy: ['green', '→ '],
} as const satisfies Record<string, Piece>;

export const LOCK_STYLES: Record<LockState, Style> = {
  locked: 'green',
  unlocked: 'red',
  unknown: 'yellow',
  none: 'dim',
};
