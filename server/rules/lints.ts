import type { Lint } from './lint';

export const LINTS: readonly Lint[] = [];
