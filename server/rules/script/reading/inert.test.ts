import { expect, test } from 'vitest';
import { isInert } from './inert';

test('a script that only prints is not parsed', () => {
  expect(isInert('greet() {\n  printf \'%s\\n\' "hello $1 $(($2 + 1))"\n}\ngreet you 1')).toBe(true);
});

test.each([
  'r\\\nm -rf /',
  '"r"m -rf /',
  'f() { r"$1" -rf /; }; f m',
  'f() { "$1"m -rf /; }; f r',
  'r{m,m} -rf /',
  'for a in r; do $a"m" -rf /; done',
])('%j is parsed, though it does not spell its command', (text) => {
  expect(isInert(text)).toBe(false);
});
