import fs from 'node:fs';
import { expect, test } from 'vitest';
import { configuredHost, COPY, sampleHost } from '../../../test/support/scenario';

test('a lost execute bit shows both modes, and the content stays in sync', async () => {
  const host = sampleHost();
  fs.chmodSync(host.path(COPY), 0o640);
  expect(await host.finding()).toMatchObject({
    rule: 'drift/mode',
    message: `${COPY} has mode 0640, and should have 0755.`,
  });
  expect(host.stateOf(COPY)).toBe('in-sync');
});

test.each([
  ['world write', '~/.agent/db/schema.sql', 0o666, ['warning drift/mode']],
  ['a departure from a stated mode', '~/.hermes/plugins/guard/__init__.py', 0o644, ['warning drift/mode']],
  ['no execute bit where the script adds one', '~/.agent/scripts/paths.py', 0o644, ['warning drift/mode']],
  ["a strict umask's mode", COPY, 0o700, []],
  ["a loose umask's mode", '~/.agent/db/schema.sql', 0o664, []],
])('under a script, %s', async (_, dest, mode, expected) => {
  const host = sampleHost();
  fs.chmodSync(host.path(dest), mode);
  expect(await host.verdicts()).toEqual(expected);
});

test('an entry of the config has one exact mode', async () => {
  const host = configuredHost({ files: [{ source: 'a', dest: '~/a', mode: '0600' }] }, { a: 'a' });
  host.write('~/a', 'a', 0o644);
  expect((await host.finding()).message).toBe('~/a has mode 0644, and should have 0600.');
});
