import { expect, test } from 'vitest';
import { marksOf, mcpServer } from '../../../test/support/hermes';

const marks = marksOf('agent/mcp-sampling');

test.each([
  [mcpServer('command: a'), ['docs']],
  [mcpServer('sampling: {enabled: true}'), ['sampling']],
  [mcpServer('sampling: {enabled: false}'), []],
  [mcpServer('sampling: {allowed_models: [a]}'), []],
  [{ '.mcp.json': '{"mcpServers": {"a": {"command": "a"}}}' }, []],
  [{ 'litellm/config.yaml': `model_list: []\n${mcpServer('command: a')}` }, []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
