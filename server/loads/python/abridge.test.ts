import { expect, test } from 'vitest';
import { abridge } from './abridge';

test('definitions with no import go, and every line stays in place', () => {
  const kept = 'def late():\n    import util\nimport os\n';
  expect(abridge(`@cached\ndef plain():\n    return 1\n${kept}`)).toBe(`\n\n\n${kept}`);
});

test('a definition inside a string is no definition', () => {
  const text = 'HELP = """\ndef example():\n    pass\n"""\nimport os\n';
  expect(abridge(text)).toBe(text);
});
