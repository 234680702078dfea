import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/passthrough-secret');

test.each([
  [
    'terminal: {env_passthrough: [LANG, XAI_API_KEY], docker_forward_env: [AWS_SESSION_TOKEN]}',
    ['XAI_API_KEY', 'AWS_SESSION_TOKEN'],
  ],
  ['terminal: {env_passthrough: XAI_API_KEY}', []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
