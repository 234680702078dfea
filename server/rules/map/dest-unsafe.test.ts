import { expect, test } from 'vitest';
import { sampleHost } from '../../../test/support/scenario';

test.each([
  '$HOME/.hermes/memories/MEMORY.md',
  '$HOME/.hermes/.env',
  '$HOME/.hermes/auth.json',
  '$HOME/.ssh/authorized_keys',
  '/etc/sudoers.d/agent',
  '$ROOT/ops/copy.sql',
  'ops/relative.sql',
])('%s is refused as a dest, and no remedy advises writing it', async (dest) => {
  const host = sampleHost();
  host.write('~/.hermes/memories/MEMORY.md', 'what the agent has learnt\n');
  host.register(`register "ops/schema.sql" "${dest}"`);
  expect(await host.finding()).toMatchObject({
    rule: 'map/dest-unsafe',
    remedy: expect.not.stringContaining('deploy'),
  });
});

test('names that only look like those are fine', async () => {
  const host = sampleHost();
  host.register(
    ...['.env.example', 'memories/prune.py', 'ssh/notes', 'monkey.sql'].map(
      (name) => `register ops/schema.sql "$AGENT_HOME/${name}"`,
    ),
  );
  host.runScript();
  expect(await host.verdicts()).toEqual([]);
});
