import { expect, test } from 'vitest';
import { audit, hermesHost, SKILL } from '../../../test/support/hermes';

const RULE = 'agent/skill-symlink';

test('a link is noted once, even where it makes a cycle', async () => {
  const host = hermesHost({ [SKILL]: '# Notes\n' });
  host.link('~/.hermes/skills/notes/up', '~/.hermes/skills');
  expect(await audit(host, RULE)).toMatchObject([
    { severity: 'info', at: { file: host.path('~/.hermes/skills/notes/up') } },
  ]);
});
