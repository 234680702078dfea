import type { Language, Lint } from '../../server/rules/lint';
import { hitsOf } from './lint';

/** Gives the function that lists the stretches of a text which one lint marks. */
export function marksOf(lint: Lint, language: Language) {
  return async (...lines: string[]) => (await hitsOf(lint, language, lines.join('\n'))).map(({ text }) => text);
}
