import { expect, test } from 'vitest';
import { CONFIG, ENV, fixed, MANAGED, marksOf } from '../../../test/support/hermes';

const RULE = 'agent/approvals-off';
const marks = marksOf(RULE);

test.each([
  ...['off', 'no', 'false', 'n', '" OFF "'].map((mode) => [`approvals:\n  mode: ${mode}\n`, ['mode']]),
  ...['manual', 'smart', '"false"', 'true', 'auto', '', '0', '[off]'].map((mode) => [
    `approvals:\n  mode: ${mode}\n`,
    [],
  ]),
  ['\uFEFFapprovals:\r\n  mode: off\r\n', ['mode']],
  ['base: &b {mode: off}\napprovals:\n  <<: *b\n', ['mode']],
  ['base: &b {mode: off}\napprovals:\n  <<: *b\n  mode: manual\n', []],
  [{ [CONFIG]: 'approvals:\n  mode: ${MODE}', [ENV]: 'MODE=off' }, ['mode']],
  [{ '~/.hermes/profiles/work/config.yaml': 'approvals: {mode: off}' }, ['mode']],
  [{ [CONFIG]: 'approvals: {mode: off}', [`${MANAGED}/config.yaml`]: 'approvals: {mode: manual}' }, []],
  [{ [CONFIG]: 'approvals: {mode: off}', [`${MANAGED}/config.yaml`]: 'approvals: {timeout: 60}' }, ['mode']],
  [{ '~/.hermes/profiles/a/.env': '', [`${MANAGED}/config.yaml`]: 'approvals: {mode: off}' }, ['mode']],
  [{ 'agent/config.yaml': 'approvals:\n  mode: off\n' }, ['mode']],
  [{ 'site/config.yaml': 'cache:\n  mode: off\n' }, []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test('the fix keeps the comment', async () => {
  expect(await fixed(RULE, 'approvals:\n  mode: "off" # for now\n')).toBe('approvals:\n  mode: manual # for now\n');
});
