import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/unattended-approve');

test.each([
  [
    'approvals: {cron_mode: Approve, single_query_mode: "off", unattended_mode: "yes"}',
    ['cron_mode', 'single_query_mode', 'unattended_mode'],
  ],
  ['approvals: {cron_mode: deny, single_query_mode: off, unattended_mode: yes}', []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
