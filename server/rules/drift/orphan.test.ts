import { expect, test } from 'vitest';
import { configuredHost, COPY, sampleHost } from '../../../test/support/scenario';

test('a script that no entry owns is an orphan, at any depth', async () => {
  const host = sampleHost();
  host.write('~/.agent/scripts/old/retired.py', '');
  expect(await host.finding()).toMatchObject({
    rule: 'drift/orphan',
    file: host.path('~/.agent/scripts/old/retired.py'),
  });
});

test("local files, preserved names, other kinds, links and another role's files are spared", async () => {
  const host = sampleHost();
  host.register('PRESERVE=("cron-job.py")');
  host.configure({ roles: { orch: { hosts: ['conductor'] } } });
  for (const name of ['local-notes.sh', 'sub/local-x.py', 'cron-job.py', 'notes.txt', 'dashboard.py'])
    host.write(`~/.agent/scripts/${name}`, '');
  host.link('~/.agent/scripts/alias.py', COPY);
  expect(await host.verdicts()).toEqual([]);
});

test('the config names its own directories and globs', async () => {
  const host = configuredHost({ orphans: [{ dir: '~/bin', include: ['**/*.rb'], keep: ['mine-*'] }] }, {});
  for (const name of ['a.rb', 'mine-b.rb', 'c.sh']) host.write(`~/bin/${name}`, '');
  expect((await host.finding()).dest).toBe(host.path('~/bin/a.rb'));
});
