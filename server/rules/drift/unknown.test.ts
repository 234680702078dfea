import { expect, test } from 'vitest';
import { configuredHost, sampleHost, Scenario } from '../../../test/support/scenario';

test('a repo with no commits is one finding', async () => {
  const host = new Scenario();
  host.write('a', 'a');
  host.configure({ files: [{ source: 'a', dest: '~/a' }] });
  expect(await host.finding()).toMatchObject({ rule: 'drift/unknown', message: expect.stringContaining('no commits') });
  expect(host.cli('status').status).toBe(1);
});

test('no git is one finding', async () => {
  const host = sampleHost();
  host.env.PATH = host.path('~/nothing');
  expect(await host.finding()).toMatchObject({
    rule: 'drift/unknown',
    message: expect.stringContaining('git was not found'),
  });
});

test('a dest behind a loop of links gives its cause', async () => {
  const host = sampleHost();
  host.link('~/.agent/db', '~/.agent/db');
  expect(await host.finding()).toMatchObject({ rule: 'drift/unknown', message: expect.stringContaining('ELOOP') });
});

test('a submodule and an LFS pointer are named as unsupported', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;
  const host = configuredHost({ files: [{ source: 'tree/', dest: '~/tree/' }] }, { 'tree/model.bin': pointer });
  host.git('update-index', '--add', '--cacheinfo', `160000,${host.git('rev-parse', 'HEAD')},tree/module`);
  host.git('commit', '-qm', 'Add a submodule');
  const messages = (await host.findings()).map(({ rule, message }) => `${rule} ${message}`);
  expect(messages).toEqual([
    expect.stringMatching(/^drift\/unknown.*LFS/),
    expect.stringMatching(/^drift\/unknown.*submodule/),
  ]);
  expect(host.cli('deploy').status).toBe(1);
  expect(host.exists('~/tree')).toBe(false);
});
