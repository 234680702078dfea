import { expect, test } from 'vitest';
import { SCRIPT } from '../../../test/support/host';
import { COPY, sampleHost, SOURCE } from '../../../test/support/scenario';

test('it counts the commits of that file alone', async () => {
  const host = sampleHost();
  host.commitChange();
  host.commitChange('.gitignore');
  host.commitChange();
  expect(await host.finding()).toMatchObject({
    rule: 'drift/behind',
    severity: 'warning',
    message: `${COPY} is 2 commits behind ${SOURCE}.`,
    file: host.path(SOURCE),
    source: SOURCE,
    dest: host.path(COPY),
  });
});

test('git history alone tells it, with no state files', async () => {
  const host = sampleHost();
  host.remove('~/.agent/state');
  host.commitChange();
  expect(await host.verdicts()).toEqual(['warning drift/behind']);
});

test("a merge brings the other side's commits", async () => {
  const host = sampleHost();
  host.git('checkout', '-qb', 'side');
  host.edit(SOURCE, (text) => text.replace('liveness', 'health'));
  host.commit();
  host.git('checkout', '-q', 'main');
  host.commitChange();
  host.runScript();
  host.git('merge', '-q', '--no-edit', 'side');
  expect((await host.finding()).message).toContain('2 commits behind');
});

test('a copy of the source under its former name is behind, not edited', async () => {
  const host = sampleHost();
  host.remove('~/.agent/state');
  host.git('mv', SOURCE, 'ops/pulse.py');
  host.edit(SCRIPT, (text) => text.replace(SOURCE, 'ops/pulse.py'));
  host.commitChange('ops/pulse.py');
  expect(host.stateOf(COPY)).toBe('behind');
});

test('a checkout with converted line ends is in sync, and later behind', async () => {
  const host = sampleHost();
  host.write('.gitattributes', '*.sql text eol=crlf\n');
  host.commit();
  host.remove('ops/schema.sql');
  host.git('checkout', 'ops/schema.sql');
  host.runScript();
  expect(host.read('~/.agent/db/schema.sql')).toContain('\r\n');
  expect(await host.verdicts()).toEqual([]);
  host.commitChange('ops/schema.sql', '-- more\r\n');
  expect(await host.verdicts()).toEqual(['warning drift/behind']);
});

test('it is an error for a locked entry', async () => {
  const host = sampleHost({ helper: true });
  host.commitChange('ops/hooks/pre-commit');
  expect(await host.verdicts()).toContain('error drift/behind');
});

test('a shallow clone that lacks the deployed commit says behind, with no count', async () => {
  const host = sampleHost();
  host.commitChange();
  host.git('clone', '-q', '--depth', '1', `file://${host.repo}`, host.path('~/shallow'));
  host.remove('.git');
  host.run('mv', host.path('~/shallow/.git'), '.git');
  expect((await host.finding()).message).toBe(`${COPY} is behind ${SOURCE}.`);
  host.remove('~/.agent/state');
  expect((await host.finding()).message).toContain('shallow');
});
