import fs from 'node:fs';
import { expect, test } from 'vitest';
import { COPY, sampleHost, SOURCE } from '../../../test/support/scenario';

test('a link to identical bytes is still no copy', async () => {
  const host = sampleHost();
  host.link(COPY, SOURCE);
  expect(await host.verdicts()).toEqual(['warning drift/symlink']);
  expect(host.stateOf(COPY)).toBe('linked');
});

test('a parent that links into the repo is one finding for all below it', async () => {
  const host = sampleHost();
  host.link('~/.agent/scripts', 'ops');
  expect(await host.finding()).toMatchObject({ rule: 'drift/symlink', remedy: expect.stringContaining('Convert') });
});

test('a parent that links elsewhere is fine', async () => {
  const host = sampleHost();
  fs.renameSync(host.path('~/.agent'), host.path('~/volume'));
  host.link('~/.agent', '~/volume');
  expect(await host.verdicts()).toEqual([]);
});
