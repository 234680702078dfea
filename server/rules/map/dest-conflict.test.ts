import { expect, test } from 'vitest';
import { sampleHost } from '../../../test/support/scenario';

test.each([
  ['as written', '$AGENT_HOME/scripts/heartbeat.py'],
  ['by letter case', '$AGENT_HOME/scripts/Heartbeat.py'],
  ['through a link', '$HOME/.hermes/scripts/heartbeat.py'],
])('two sources with one dest, %s, are one finding', async (_, dest) => {
  const host = sampleHost();
  host.link('~/.hermes/scripts', '~/.agent/scripts');
  host.register(`register "ops/paths.py" "${dest}"`);
  expect(await host.verdicts()).toEqual(['error map/dest-conflict']);
});

test('the branches of an undecided condition may share a dest', async () => {
  const host = sampleHost();
  const line = (source) => `register ${source} "$AGENT_HOME/role.py"`;
  host.register(
    `if [[ "$(hostname)" == conductor ]]; then ${line('ops/dashboard.py')}; else ${line('ops/paths.py')}; fi`,
  );
  host.runScript();
  expect(await host.verdicts()).toEqual([]);
});
