import { expect, test } from 'vitest';
import { operatorFor } from '../../server/cli/changing';
import { Output } from '../../server/cli/output';
import { planBuiltin } from '../../server/deploy/plan-builtin';
import { currentMachine } from '../../server/host/machine';
import { configuredHost } from '../support/scenario';

const CONFIG = { files: [{ source: 'bin/', dest: '~/bin/' }] };

/** Looks at the host, lets `act` happen, and only then plans. */
async function planAfter(host, act) {
  const machine = currentMachine(host.env);
  const operator = operatorFor({ directory: host.repo, machine, out: new Output('json', machine) });
  const report = await operator.examine({ fromHead: true });
  act();
  const plan = await planBuiltin(report, {}, operator.recordsOf(report));
  return { plan, execute: () => operator.execute(report, { kind: 'deploy' }, plan.changes) };
}

test('a copy that is edited between its verdict and the plan is refused', async () => {
  const host = configuredHost(CONFIG, { 'bin/a.sh': 'echo a\n' });
  host.cli('deploy');
  host.commitChange('bin/a.sh');
  const { plan } = await planAfter(host, () => host.append('~/bin/a.sh', '# mine\n'));
  expect(plan.refusals).toMatchObject([{ message: '~/bin/a.sh changed while the plan was made.' }]);
});

test('a file that comes where a copy was missing fails the run, and stays', async () => {
  const host = configuredHost(CONFIG, { 'bin/a.sh': 'echo a\n' });
  const { execute } = await planAfter(host, () => host.write('~/bin/a.sh', '# mine\n'));
  expect((await execute()).outcome).toMatchObject({ ok: false, failure: expect.stringContaining('changed after') });
  expect(host.read('~/bin/a.sh')).toBe('# mine\n');
});
