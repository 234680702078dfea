import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { sudoersWrite } from './sudoers-write';

const shell = marksOf(sudoersWrite, 'shell');
const POLICY = 'POLICY=/etc/sudoers.d/agents';

test.each([
  'rm -f /etc/sudoers.d/agents-old',
  'echo "$GRANT" >>"$POLICY"',
  'chmod 0440 "$POLICY"',
  'sudo tee -a /etc/sudoers <<<"$GRANT"',
  'sudo install -m 440 ops/agents /etc/sudoers.d/',
])('an installer of something else must not run %s', async (line) => {
  expect(await shell(POLICY, line, 'visudo -c')).toEqual([line]);
});

test('a sweep over every policy file is one finding', async () => {
  const edit = 'sed -i "\\|$OLD|d" "$f"';
  expect(await shell(`for f in /etc/sudoers /etc/sudoers.d/*; do ${edit}; done`)).toEqual([edit]);
});

test('reading the policy with perl is no edit', async () => {
  expect(await shell(POLICY, 'perl -Mstrict -ne print "$POLICY"')).toEqual([]);
});

test('an installer that only looks for its grant passes', async () => {
  const check = 'grep -qF /usr/local/sbin/ban "$POLICY" || { echo "add it to /etc/sudoers.d/agents" >&2; exit 1; }';
  expect(await shell(POLICY, 'install -o root -m 755 ban /usr/local/sbin/ban', check)).toEqual([]);
});

test("the policy's owner passes by backup, check and restore, for that file alone", async () => {
  const [backup, write] = ['old=$(mktemp); cp -p "$POLICY" "$old"', 'install -m 440 ops/agents "$POLICY"'];
  const restore = 'visudo -c || { mv "$old" "$POLICY"; exit 1; }';
  expect(await shell(POLICY, backup, write, restore)).toEqual([]);
  expect(await shell(POLICY, backup, write, 'visudo -c')).toEqual([write]);
  expect(await shell(POLICY, backup, write, restore, 'rm /etc/sudoers.d/other')).toEqual(['rm /etc/sudoers.d/other']);
});

test('a draft that is checked first passes, as does a name that sudo skips', async () => {
  expect(await shell(POLICY, 'cp new "$POLICY.new"', 'visudo -cf "$POLICY.new" && mv "$POLICY.new" "$POLICY"')).toEqual(
    [],
  );
});

test('Python is held to the same', async () => {
  expect(
    await marksOf(sudoersWrite, 'python')('open("/etc/sudoers", "a").write(grant)', 'open("/etc/sudoers")'),
  ).toEqual(['open("/etc/sudoers", "a")']);
});
