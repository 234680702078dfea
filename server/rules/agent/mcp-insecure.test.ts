import { expect, test } from 'vitest';
import { marksOf, mcpServer } from '../../../test/support/hermes';

const marks = marksOf('agent/mcp-insecure');

test.each([
  [mcpServer('url: "http://a.test/mcp"'), ['url']],
  [mcpServer('url: "http://localhost.a.test"'), ['url']],
  [mcpServer('url: "https://a.test", ssl_verify: false'), ['ssl_verify']],
  ...['localhost:80', '127.0.0.1', '[::1]:80', '${HOST}'].map((host) => [mcpServer(`url: "http://${host}/mcp"`), []]),
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
