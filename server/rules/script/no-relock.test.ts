import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { noRelock } from './no-relock';

const UNLOCK = 'sudo -n agent-lock unlock --deploy';
const LOCK = 'sudo -n agent-lock lock';
const COPY = 'cp guard.py "$DEST"';
const TRAP = `trap '${LOCK}' EXIT`;

test.each([
  ['set -e', ['set -euo pipefail', UNLOCK, COPY, LOCK]],
  ['set -e', ['#!/bin/bash -e', `open() { ${UNLOCK}; }`, 'open', COPY, LOCK]],
  ['set -e', ['set -e', UNLOCK, COPY, TRAP, LOCK]],
  ['set -e', ['set -e', 'trap \'rm -f "$tmp"\' EXIT', UNLOCK, COPY, LOCK]],
  ['set -e', ['set -e', TRAP, UNLOCK, 'trap \'rm -f "$tmp"\' EXIT', COPY, LOCK]],
  ['`exit`', ['die() { exit 1; }', UNLOCK, `${COPY} || die`, LOCK]],
  ['nothing locks', [UNLOCK, COPY]],
])('%s leaves the locks off in %j', async (cause, lines) => {
  expect(await hitsOf(noRelock, 'shell', lines.join('\n'))).toMatchObject([
    { text: UNLOCK, message: expect.stringContaining(cause), only: 'not-helper' },
  ]);
});

test.each([
  [['set -e', TRAP, UNLOCK, COPY]],
  [['set -e', UNLOCK, 'echo unlocked', TRAP, COPY]],
  [['set -e', 'trap finish EXIT INT', `finish() { ${LOCK}; }`, UNLOCK, COPY]],
  [['set -e', `${UNLOCK} || exit 1`, `${COPY} || { ${LOCK}; exit 1; }`, LOCK]],
  [[UNLOCK, COPY, LOCK]],
  [[`unlock_all() { ${UNLOCK}; }`]],
  [['set -e', 'B=/usr/local/sbin/ban', 'chattr -i $B', 'install -o root ban $B', 'chattr +i $B']],
  [['chattr -i retired.py', 'rm retired.py']],
  [['set -e', TRAP, UNLOCK, COPY, LOCK, 'trap - EXIT']],
  [['"$RESTIC" unlock', 'restic unlock', 'git-crypt unlock key']],
])('%j passes', async (lines) => {
  expect(await marksOf(noRelock, 'shell')(...lines)).toEqual([]);
});

test('Python relocks in a finally block', async () => {
  const python = marksOf(noRelock, 'python');
  const [unlock, lock] = [`os.system("${UNLOCK}")`, `os.system("${LOCK}")`];
  expect(await python(unlock, 'deploy()', lock)).toEqual([unlock]);
  expect(await python(unlock, 'try: deploy()', `finally: ${lock}`)).toEqual([]);
});
