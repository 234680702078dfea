import { stripVTControlCharacters } from 'node:util';
import type { Span } from '../../text/span';
import type { Arg } from './model';

export function isPlainAscii(text: string): boolean {
  return !/[^\t\n -~]/.test(text);
}

/** The text as a reader would take it: NFKC, with no escape sequences and no invisible characters. */
export function plainText(text: string): string {
  if (isPlainAscii(text)) return text;
  return stripVTControlCharacters(text)
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

export function argOf(given: string, span: Span): Arg {
  const text = plainText(given);
  return text === given ? { text, span } : { text, span, disguise: given };
}
