import { expect, test } from 'vitest';
import { marksOf, mcpServer } from '../../../test/support/hermes';

const marks = marksOf('agent/mcp-unpinned');

test.each([
  [mcpServer('command: npx, args: [-y, "@a/b", c@1.0.0]'), ['"@a/b"']],
  [mcpServer('command: /usr/bin/npx, args: [a@latest]'), ['a@latest']],
  [mcpServer('command: uvx, args: [--python, "3.12", a]'), ['a']],
  [mcpServer('command: npx, args: [-y, "@a/b@1.2.3"]'), []],
  [mcpServer('command: npx, args: [-p, a@1.2.3, b]'), []],
  [mcpServer('command: uvx, args: [--from, a==1.2, b]'), []],
  [mcpServer('command: npx, args: [a], enabled: false'), []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
