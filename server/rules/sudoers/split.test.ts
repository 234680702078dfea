import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { configuredHost } from '../../../test/support/scenario';
import { split } from './split';

const marks = marksOf(split, 'sudoers');
const GRANT = 'ada ALL=(root) NOPASSWD: /usr/local/sbin/agent-lock lock';

test('the policy file is named for all helpers, not for one', async () => {
  expect(await marks('# Install as /etc/sudoers.d/agent-lock', GRANT)).toEqual(['/usr/local/sbin/agent-lock lock']);
  expect(await marks('# Install as /etc/sudoers.d/agents', GRANT)).toEqual([]);
});

test.each([
  ['ops/sudoers.d/agent-lock', ['warning sudoers/split']],
  ['ops/sudoers.d/agents', []],
])('with no such comment, its name in the repo tells: %s', async (file, expected) => {
  expect(await configuredHost({}, { [file]: `${GRANT}\n` }).verdicts()).toEqual(expected);
});
