import { expect, test } from 'vitest';
import { CONFIG, ENV, fixed, marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/redaction-off');

test.each([
  ['security: {redact_secrets: off}', ['redact_secrets']],
  [{ [CONFIG]: 'security: {redact_secrets: false}', [ENV]: 'HERMES_REDACT_SECRETS=on' }, []],
  [{ [ENV]: 'HERMES_REDACT_SECRETS=enabled' }, ['HERMES_REDACT_SECRETS']],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test('the fix turns it on', async () => {
  expect(await fixed('agent/redaction-off', 'security: {redact_secrets: off}')).toBe(
    'security: {redact_secrets: true}',
  );
});
