import { expect, test } from 'vitest';
import { hitsOf } from '../../../test/support/lint';
import { sudoChattr } from './sudo-chattr';

test.each([
  'sudo chattr +i "$f"',
  'sudo -n /usr/bin/chattr -R -i "$d"',
  "sudo sh -c 'chflags nouchg x'",
  '$SUDO chattr +i x',
])('%s belongs in a helper', async (line) => {
  expect(await hitsOf(sudoChattr, 'shell', line)).toMatchObject([{ only: 'not-helper' }]);
});

test.each([
  'sudo -n /usr/local/sbin/agent-lock lock',
  'chattr +i "$f"',
  'sudo chattr +C images',
  'echo "run: sudo chattr +i x"',
])('%s passes', async (line) => {
  expect(await hitsOf(sudoChattr, 'shell', line)).toEqual([]);
});
