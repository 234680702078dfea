import { expect, test } from 'vitest';
import { REGISTER_LINES, SCRIPT } from '../../test/support/host';
import { COPY, sampleHost, SOURCE } from '../../test/support/scenario';

function staleHost() {
  const host = sampleHost();
  host.commitChange();
  return host;
}

test.each([
  ['error', ['error drift/behind']],
  ['info', ['info drift/behind']],
  ['off', []],
])('a rule set to %s', async (level, expected) => {
  const host = staleHost();
  host.configure({ rules: { 'drift/behind': level } });
  expect(await host.verdicts()).toEqual(expected);
});

test.each([
  [SOURCE, true],
  ['ops/', true],
  ['ops/*.py', true],
  [COPY, true],
  ['${AGENT_HOME}/**/heart*', true],
  ['ops/paths.py', false],
])('ignoring the path %s silences it: %s', (path, isSilenced) => {
  const host = staleHost();
  host.configure({ ignore: [{ rule: 'drift/behind', path, reason: 'pinned' }] });
  expect(host.json('doctor').summary).toEqual({
    error: 0,
    info: 0,
    ...(isSilenced ? { warning: 0, silenced: 1 } : { warning: 1 }),
  });
});

test.each([
  ['on the line', `${REGISTER_LINES[0]} # driftlock-ignore drift/behind: pinned`, []],
  ['above the line', `# driftlock-ignore drift/behind: pinned\n${REGISTER_LINES[0]}`, []],
  ['for another rule', `${REGISTER_LINES[0]} # driftlock-ignore drift/missing: pinned`, ['warning drift/behind']],
  ['with no reason', `${REGISTER_LINES[0]} # driftlock-ignore drift/behind`, ['warning drift/behind']],
])('a comment %s', async (_, line, expected) => {
  const host = staleHost();
  host.edit(SCRIPT, (text) => text.replace(REGISTER_LINES[0], () => line));
  expect(await host.verdicts()).toEqual(expected);
});

test('a comment in a deployed file silences nothing', async () => {
  const host = sampleHost();
  host.edit(COPY, (text) => `# driftlock-ignore drift/edited: mine\n${text}`);
  host.write('~/.agent/scripts/stray.py', '# driftlock-ignore drift/orphan: mine\n');
  expect(await host.verdicts()).toEqual(['error drift/edited', 'warning drift/orphan']);
});

test.each([
  ['a level', (host) => host.configure({ rules: { 'lock/unlocked': 'off' } })],
  ['an ignore', (host) => host.configure({ ignore: [{ rule: 'lock/unlocked', path: '~/' }] })],
  ['an emptied list', (host) => host.edit('ops/agent-lock', (text) => text.replace(/TARGETS=\([^)]*\)/, 'TARGETS=()'))],
  ['a removed helper', (host) => host.git('rm', '-q', 'ops/agent-lock')],
])('%s quietens a lock rule only once it is committed', async (_, quieten) => {
  const host = sampleHost({ helper: true });
  const unlocked = async () => (await host.verdicts()).filter((verdict) => verdict === 'error lock/unlocked');
  quieten(host);
  expect(await unlocked()).toHaveLength(2);
  host.commit();
  expect(await unlocked()).toHaveLength(0);
});

test.each([
  [1, 'info'],
  [16, 'warning'],
  [-600, 'warning'],
])("with a script's marker %i minutes old, drift is %s", async (minutes, severity) => {
  const host = staleHost();
  host.write(
    '~/.agent/state/deploy-in-progress',
    `${new Date(Date.now() - minutes * 60_000).toISOString().slice(0, 19)}Z\n`,
  );
  expect(await host.verdicts()).toEqual([`${severity} drift/behind`]);
});
