import { expect, test } from 'vitest';
import { withLintedFile } from './linted-file';

test('Python offsets count UTF-16 units, as spans do', async () => {
  const text = 'name = "🔒é"; import os\n';
  const marked = await withLintedFile('python', text, (file) =>
    file
      .python()
      .descendantsOfType('import_statement')
      .map(({ startIndex, endIndex }) => text.slice(startIndex, endIndex)),
  );
  expect(marked).toEqual(['import os']);
});

test('all lints share one shell tree', async () => {
  expect(await withLintedFile('shell', 'echo hi\n', (file) => file.shell() === file.shell())).toBe(true);
});
