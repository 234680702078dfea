import { expect, test } from 'vitest';
import { configuredHost } from '../../../test/support/scenario';

const DEST = '~/sbin/fix.py';

function installedHost() {
  const files = [{ source: 'fix.py', dest: DEST, installer: ['sudo', 'bash', 'install.sh'] }];
  const host = configuredHost({ files }, { 'fix.py': 'print(1)\n' });
  host.write(DEST, 'print(1)\n', 0o644);
  return host;
}

test('a root copy that is behind has one finding, which names its installer', async () => {
  const host = installedHost();
  expect(await host.verdicts()).toEqual([]);
  host.commitChange('fix.py');
  expect(await host.finding()).toMatchObject({
    rule: 'runtime/root-copy',
    severity: 'error',
    message: 'The root copy ~/sbin/fix.py is 1 commit behind fix.py.',
    remedy: 'Run its installer, `sudo bash install.sh`, with `driftlock install ~/sbin/fix.py`.',
  });
  expect(host.json('deploy')).toMatchObject({ ok: true, findings: [{ rule: 'runtime/root-copy' }] });
});

test('so has one that is edited, linked or missing', async () => {
  const host = installedHost();
  for (const spoil of [
    () => host.append(DEST, 'print(2)\n'),
    () => host.link(DEST, 'fix.py'),
    () => host.remove(DEST),
  ]) {
    spoil();
    expect(await host.verdicts()).toEqual(['error runtime/root-copy']);
  }
});
