import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { dirtyInstall } from './dirty-install';

const shell = marksOf(dirtyInstall, 'shell');
const INSTALL = 'install -m 755 "$REPO/ops/agent-lock" /usr/local/sbin/agent-lock';
const GUARD = 'git -C "$REPO" diff --quiet HEAD -- ops/agent-lock || exit 1';

test.each([INSTALL, 'cp "$OWNER_HOME/ops/agent-lock" "$0"', 'cat "$REPO/ops/agent-lock" >"$(readlink -f "$0")"'])(
  'a helper that updates itself by %s runs what the agent wrote',
  async (text) => {
    expect(await hitsOf(dirtyInstall, 'shell', text)).toMatchObject([{ text, only: 'root-copy' }]);
  },
);

test('it passes behind a guard, also one in a function', async () => {
  expect(await shell(GUARD, INSTALL)).toEqual([]);
  expect(await shell(`update() { committed; ${INSTALL}; }`, `committed() { ${GUARD}; }`, 'update')).toEqual([]);
});

test('a guard that comes late, or misses staged edits, is none', async () => {
  expect(await shell(INSTALL, GUARD)).toEqual([INSTALL]);
  expect(await shell('git diff --quiet || exit 1', INSTALL)).toEqual([INSTALL]);
});

test('data, and what comes from HEAD, may be installed', async () => {
  expect(
    await shell('cp "$REPO/banned.conf" /etc/nginx/', 'git show HEAD:ops/agent-lock >/usr/local/sbin/agent-lock'),
  ).toEqual([]);
});
