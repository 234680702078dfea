import { expect, test } from 'vitest';
import { sampleHost } from '../../../test/support/scenario';

function hostWith(registered: string[], others: string[]) {
  const host = sampleHost();
  for (const file of [...registered, ...others]) host.write(`db/${file}`, 'select 1;\n');
  host.register(...registered.map((file) => `register "db/${file}" "$AGENT_HOME/schema/${file}"`));
  host.commit();
  host.runScript();
  return host;
}

test('each next migration is offered its line', async () => {
  const findings = await hostWith(['v001.sql'], ['v002.sql', 'v003_owner.sql', 'scratch.sql']).findings();
  expect(findings).toMatchObject([
    {
      rule: 'map/unregistered-sibling',
      severity: 'info',
      remedy: 'Add `register "db/v002.sql" "$AGENT_HOME/schema/v002.sql"` to ops/update.sh.',
    },
    { source: 'db/v003_owner.sql' },
  ]);
});

test('the only one left out, tests and other kinds aside', async () => {
  const host = hostWith(['tasks.sql', 'users.sql'], ['notes.sql', 'test_users.sql', 'seed.csv']);
  expect((await host.finding()).message).toBe('db/notes.sql is not deployed, unlike db/users.sql beside it.');
});

test('a folder that is only partly deployed stays quiet', async () => {
  expect(await hostWith(['tasks.sql', 'users.sql'], ['notes.sql', 'old.sql']).verdicts()).toEqual([]);
});
