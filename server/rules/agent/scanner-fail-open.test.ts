import { expect, test } from 'vitest';
import { audit, CONFIG, ENV, hermesHost, marksOf } from '../../../test/support/hermes';

const RULE = 'agent/scanner-fail-open';
const marks = marksOf(RULE);

const config = (version: number, more = '') =>
  `_config_version: ${version}\nsecurity: {tirith_path: ~/bin/tirith, ${more}}`;

test.each([
  [config(49, 'tirith_fail_open: true'), ['tirith_fail_open']],
  [config(49), ['security']],
  [config(50, 'tirith_fail_open: true'), []],
  [config(49, 'tirith_fail_open: false'), []],
  [config(49, 'tirith_enabled: false'), []],
  [{ [CONFIG]: config(49, 'tirith_fail_open: false'), [ENV]: 'TIRITH_FAIL_OPEN=1' }, ['TIRITH_FAIL_OPEN']],
  ['model: a', []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test.each([
  [0o755, 0],
  [0o757, 1],
])('an installed binary of mode %d', async (mode, expected) => {
  const host = hermesHost({ [CONFIG]: config(49) });
  host.write('~/bin/tirith', '', mode);
  expect(await audit(host, RULE)).toHaveLength(expected);
});
