import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { sudoEnv } from './sudo-env';

const shell = marksOf(sudoEnv, 'shell');

test('the repo is passed as an argument, not as a variable', async () => {
  expect(await shell('sudo -n OPS_REPO="$REPO" "$BAN"')).toEqual(['OPS_REPO="$REPO"']);
  expect(await shell('sudo -n "$BAN" --repo "$REPO" mode=fast', 'LC_ALL=C sudo "$BAN"')).toEqual([]);
});

test('the message names the variable and not its value', async () => {
  const [hit] = await hitsOf(sudoEnv, 'python', 'import subprocess\nsubprocess.run(["sudo", "PIN=hunter2", "ban"])');
  expect(hit?.message).toBe('sudo refuses to set PIN under a restricted grant.');
});
