import { expect, test } from 'vitest';
import { CONFIG, ENV, fixed, marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/private-urls');

test.each([
  ['security: {allow_private_urls: true}', ['allow_private_urls']],
  ['browser: {allow_private_urls: yes}', ['allow_private_urls']],
  ['security: {allow_private_urls: "false"}', []],
  [{ [CONFIG]: 'security: {allow_private_urls: true}', [ENV]: 'HERMES_ALLOW_PRIVATE_URLS=no' }, []],
  [{ [ENV]: 'HERMES_ALLOW_PRIVATE_URLS=1' }, ['HERMES_ALLOW_PRIVATE_URLS']],
  [{ [ENV]: 'FIRECRAWL_API_URL=http://localhost:3002' }, ['FIRECRAWL_API_URL']],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test('the fix turns it off', async () => {
  expect(await fixed('agent/private-urls', 'security: {allow_private_urls: yes}')).toBe(
    'security: {allow_private_urls: false}',
  );
});
