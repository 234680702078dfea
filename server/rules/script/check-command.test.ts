import { expect, test } from 'vitest';
import fc from 'fast-check';
import { checkCommand } from './check-command';

const rulesOf = (text: string) => checkCommand(text).hits.map(({ rule, level }) => `${level} ${rule}`);

test('an encoded command is reported both as hidden and for what it does', () => {
  expect(rulesOf(`echo ${btoa('rm -rf ~')} | base64 -d | sh`)).toEqual([
    'warning script/destructive',
    'warning script/remote-exec',
  ]);
});

test('a command that does not parse says so', () => {
  expect(checkCommand('ls -l')).toEqual({ hits: [], isWhole: true });
  expect(checkCommand('ls "-l').isWhole).toBe(false);
});

test.each([
  [
    'functions that each call the last ten times',
    Array.from({ length: 15 }, (_, i) => `f${i + 1}() { ${`f${i};`.repeat(10)} }`).join('\n') + '\nf15',
  ],
  ['a value that doubles', `a=xx; ${'a=$a$a; b=("${b[@]}" "${b[@]}" $a); '.repeat(60)}`],
  ['text that evaluates itself', 'a=\'eval "$a"; eval "$a"\'; eval "$a"'],
  ['a trap that sets itself', 't=\'trap "$t" EXIT\'; eval "$t"'],
  ['nested loops', `${'for i in 1 2 3 4 5 6 7 8 9; do '.repeat(20)}:${'; done'.repeat(20)}`],
])('%s does not keep the next line from being read', (_, text) => {
  expect(rulesOf(`${text}\nsh -c 'rm -rf /'`)).toEqual(['warning script/destructive']);
});

test('any mixture of shell syntax gives spans inside the text', () => {
  const pieces = [
    'rm -rf /',
    'sudo ',
    'sh -c ',
    'eval ',
    'curl x',
    '"',
    "'",
    '`',
    '\\`',
    '$(',
    ')',
    '|',
    '\n',
    ' ',
    '<<E\n',
    '\nE\n',
    'f() { ',
    '; }',
    'f ',
    '$a',
    'a=',
    '{a,b}',
    '>~/.bashrc',
    'find ',
    '-exec ',
    'xargs ',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }), (chosen) => {
      const text = chosen.join('');
      const spans = checkCommand(text).hits.map(({ span }) => span);
      expect(spans.filter(({ start, end }) => start < 0 || start > end || end > text.length)).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
