import fs from 'node:fs';
import { expect, test } from 'vitest';
import { configuredHost, type Scenario } from '../../../test/support/scenario';

const LIVE = '~/live.conf';

function probedHost(settings: object = {}) {
  const probes = [{ name: 'blocked IPs', source: 'blocked.add', live: LIVE, count: '^deny .*;$', ...settings }];
  const host = configuredHost({ probes }, { 'blocked.add': '# Blocked\n192.0.2.1\r\n\n  \n  # more\n192.0.2.2' });
  host.write(LIVE, '# deny these\ndeny 192.0.2.1;\r\ndeny 192.0.2.2;\nallow all;\n');
  return host;
}

test('the live count is compared with the committed list', async () => {
  const host = probedHost();
  host.append('blocked.add', '\n192.0.2.3\n');
  expect(await host.verdicts()).toEqual([]);
  host.commit();
  expect(await host.finding()).toMatchObject({
    rule: 'runtime/probe',
    severity: 'error',
    file: host.path('blocked.add'),
    message: 'blocked IPs: ~/live.conf has 2 items, and blocked.add has 3.',
  });
});

test.each<[object, string]>([
  [{ count: '^deny (' }, 'Invalid regular expression'],
  [{ count: '^[[:space:]]*deny' }, 'not supported'],
  [{ count: '^(a+)+$' }, 'took more than 1 s'],
  [{ source: 'none.add' }, 'no such file'],
  [{ source: '../live.conf' }, 'outside the repo'],
  [{ live: '${NOWHERE}/x' }, '$NOWHERE has no value'],
])('the setting %j is a finding at the probe', async (settings, words) => {
  const host = probedHost(settings);
  host.append(LIVE, `${'a'.repeat(80)}!\n`);
  const line = host.lineOf('driftlock.json', 'blocked IPs');
  expect(await host.finding()).toMatchObject({ rule: 'runtime/probe', line, message: expect.stringContaining(words) });
});

test.each<[string, (host: Scenario) => void]>([
  ['does not exist', () => undefined],
  ['not a regular file', (host) => host.run('mkfifo', host.path(LIVE))],
  ['larger than the limit', (host) => host.run('truncate', '-s', '2G', host.path(LIVE))],
])('a live file is no pass where the finding says "%s"', async (words, make) => {
  const host = probedHost();
  fs.rmSync(host.path(LIVE));
  make(host);
  expect((await host.finding()).message).toContain(words);
});
