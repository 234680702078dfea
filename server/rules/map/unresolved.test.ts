import { expect, test } from 'vitest';
import { SCRIPT } from '../../../test/support/host';
import { sampleHost, SOURCE } from '../../../test/support/scenario';

test('a variable that is set nowhere is named, until the config gives it', async () => {
  const host = sampleHost();
  host.register('register "ops/paths.py" "$ELSEWHERE/paths.py"');
  host.commit();
  expect(await host.finding()).toMatchObject({
    rule: 'map/unresolved',
    message: expect.stringContaining('$ELSEWHERE'),
  });
  expect(host.json('status').entries.at(-1).state).toBe('unknown');

  host.configure({ variables: { ELSEWHERE: '~/elsewhere' } });
  expect(await host.finding()).toMatchObject({ rule: 'drift/missing', dest: host.path('~/elsewhere/paths.py') });
});

test("a secret's value never becomes part of a dest", () => {
  const host = sampleHost();
  host.write('.env', 'API_TOKEN=hunter2\n');
  host.env.DB_PASSWORD = 'hunter2';
  host.register('register "ops/paths.py" "$HOME/$API_TOKEN"');
  host.configure({ files: [{ source: SOURCE, dest: '~/${API_TOKEN}/${DB_PASSWORD}' }] });
  const output = host.cli('doctor').stdout + host.cli('status', '--format', 'json').stdout;
  expect(output).toContain('$API_TOKEN');
  expect(output).not.toContain('hunter2');
});

test('lines that lack one variable share one finding, which no --only hides', () => {
  const host = sampleHost();
  host.edit(SCRIPT, (text) => text.replace(/^AGENT_HOME=.*/m, () => 'AGENT_HOME="$(ask-someone)"'));
  expect(host.json('doctor', '--only', 'drift').findings).toMatchObject([
    { rule: 'map/unresolved', message: expect.stringContaining('5 more') },
  ]);
});

test("a sourced file that can't be read may hold the deploy home, so the default is no pass", async () => {
  const host = sampleHost();
  host.write('.env', '');
  host.run('truncate', '-s', '40M', '.env');
  expect(await host.finding()).toMatchObject({ rule: 'map/unresolved', message: expect.stringContaining('.env') });
});
