import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { writableTarget } from './writable-target';

const marks = (command: string) => marksOf(writableTarget, 'sudoers')(`ada ALL=(root) NOPASSWD: ${command}`);

test.each(['/home/ada/ops/ban.py', '/usr/bin/python3 /home/ada/ops/ban.py', '/tmp/agent-lock lock'])(
  '%s can be replaced',
  async (command) => {
    expect(await marks(command)).toEqual([command]);
  },
);

test('the root-owned copy may be granted, and told where the repo is', async () => {
  expect(await marks('/usr/local/sbin/ban.py --repo /home/ada/ops')).toEqual([]);
});
