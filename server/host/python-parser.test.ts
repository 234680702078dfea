import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadPythonParser } from './python-parser';

const FUNCTIONS = Array.from({ length: 400 }, (_, i) => `def step_${i}(rows):\n    return "é😀" * ${i}\n`);

test('a tree that reuses the last one equals a fresh one', async () => {
  const parse = await loadPythonParser();
  const shapeOf = (text) => {
    const tree = parse(text);
    const shape = tree.rootNode
      .descendantsOfType(['identifier', 'string'])
      .map((node) => [node.text, node.startPosition]);
    tree.delete();
    return JSON.stringify(shape);
  };
  const inserted = fc.constantFrom('import os\n', 'x = """😀\n"""\n', '# é\n', '');
  for (const [at, line] of fc.sample(fc.tuple(fc.nat(399), inserted), { seed: 7, numRuns: 12 })) {
    const edited = FUNCTIONS.toSpliced(at, 1, line).join('');
    shapeOf('unrelated = 1\n'.repeat(1000));
    const fresh = shapeOf(edited);
    shapeOf(FUNCTIONS.join(''));
    expect(shapeOf(edited)).toBe(fresh);
  }
});
