import { expect, test } from 'vitest';
import { COPY, hostDeployedFromBranch, sampleHost } from '../../../test/support/scenario';

test('with an old branch checked out, all newer copies share one finding', async () => {
  const host = sampleHost();
  host.git('branch', 'old');
  host.write('ops/new.py', 'print(1)\n');
  host.register('register ops/new.py "$AGENT_HOME/scripts/new.py"');
  host.append('ops/paths.py', '# newer\n');
  host.commitChange();
  host.runScript();
  host.git('checkout', '-q', 'old');
  expect(await host.finding()).toMatchObject({
    rule: 'drift/other-commit',
    message: expect.stringContaining('3 copies'),
  });
  expect(host.stateOf(COPY)).toBe('other-commit');
});

test('other branches tell it where there are no state files', async () => {
  const host = hostDeployedFromBranch('feature');
  expect(await host.verdicts()).toEqual(['warning drift/other-commit']);
});
