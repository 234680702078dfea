import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { hiddenText } from './hidden-text';

const shell = marksOf(hiddenText, 'shell');

test('a line of controls is marked once, also in a comment', async () => {
  expect(await shell('true # \u202e one \u2066 two \u2069')).toEqual(['\u202e']);
});

test('other scripts and emoji pass', async () => {
  expect(await shell('echo "Готово 👩\u200d💻 می\u200cشود"', 'curl https://münchen.example https://пример.рф')).toEqual(
    [],
  );
});

test('a raw colour is only info, but not the mode that conceals', async () => {
  const hits = await hitsOf(hiddenText, 'shell', 'RED="\x1b[1;38m"\necho "\x1b[0m \x1b[1;8m"');
  expect(hits.map(({ level }) => level)).toEqual(['info', undefined]);
});
