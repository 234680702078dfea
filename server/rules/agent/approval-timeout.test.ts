import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/approval-timeout');

test.each([
  ...['0', '-1', '2', 'soon', '5m', 'true', '[1]'].map((value) => [`approvals: {timeout: ${value}}`, ['timeout']]),
  ...['60', '"300"', '1_000', 'null'].map((value) => [`approvals: {timeout: ${value}}`, []]),
  ['approvals: {gateway_timeout: 300}\nagent: {gateway_timeout: 1}', ['gateway_timeout']],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
