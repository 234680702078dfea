import { expect, test } from 'vitest';
import { REGISTER_LINES, SCRIPT } from '../../../test/support/host';
import { sampleHost, SOURCE } from '../../../test/support/scenario';

test('the same pair twice is reported on the second line', async () => {
  const host = sampleHost();
  host.register(REGISTER_LINES[0]);
  expect(await host.finding()).toMatchObject({ rule: 'map/duplicate', line: host.lineOf(SCRIPT, SOURCE) });
});

test('one source with two dests is fine', async () => {
  const host = sampleHost();
  host.register('register "ops/paths.py" "$AGENT_HOME/offline/paths.py"');
  host.runScript();
  expect(await host.verdicts()).toEqual([]);
});
