import { expect, test } from 'vitest';
import { SCRIPT } from '../../../test/support/host';
import { sampleHost, SOURCE } from '../../../test/support/scenario';

test('a renamed source is followed, staged or committed, through each rename', async () => {
  const host = sampleHost();
  host.git('mv', SOURCE, 'ops/pulse.py');
  const expected = { rule: 'map/source-missing', file: host.path(SCRIPT), line: host.lineOf(SCRIPT, SOURCE) };
  expect(await host.finding()).toMatchObject({ ...expected, message: `${SOURCE} was renamed to ops/pulse.py.` });

  host.commit();
  host.git('mv', 'ops/pulse.py', 'ops/beat.py');
  host.commit();
  expect(await host.finding()).toMatchObject({ ...expected, remedy: 'Change the source to ops/beat.py.' });
});

test('a source that never existed is not also a missing copy', async () => {
  const host = sampleHost();
  host.register('register "ops/typo.py" "$AGENT_HOME/scripts/typo.py"');
  expect(await host.verdicts()).toEqual(['error map/source-missing']);
});

test('a line of a sourced file is reported in that file', async () => {
  const host = sampleHost();
  host.write('ops/more.sh', '# more entries\nregister "ops/typo.py" "$AGENT_HOME/scripts/typo.py"\n');
  host.register('. "$ROOT/ops/more.sh"');
  expect(await host.finding()).toMatchObject({ rule: 'map/source-missing', file: host.path('ops/more.sh'), line: 2 });
});
