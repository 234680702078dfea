import { expect, test } from 'vitest';
import { sampleHost } from '../../../test/support/scenario';

test('an uncommitted source has that one finding, staged or not, deployed or not', async () => {
  const host = sampleHost();
  host.write('ops/new.py', 'print(1)\n');
  host.register('register "ops/new.py" "$AGENT_HOME/scripts/new.py"');
  expect(await host.verdicts()).toEqual(['warning map/source-untracked']);
  host.git('add', 'ops/new.py');
  host.runScript();
  expect(await host.verdicts()).toEqual(['warning map/source-untracked']);
  host.commit();
  expect(await host.verdicts()).toEqual([]);
});
