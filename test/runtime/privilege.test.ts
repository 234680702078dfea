import { expect, it } from 'vitest';
import { describeWith } from '../support/prerequisites';
import { start } from '../support/processes';
import { AGENT, SudoHost } from '../support/sudo-host';
import { LOCK_HELPER } from '../support/update-script';

const DEST = '/usr/local/sbin/fix-ips';

async function hostWithInstaller() {
  const host = await SudoHost.start();
  host.write('ops/fix-ips', '#!/bin/sh\necho fixed\n', 0o755);
  host.write('ops/install.sh', '. "$(dirname "$0")/lib.sh"\nput ops/fix-ips\n');
  host.write('ops/lib.sh', 'put() { install -m 755 "$1" /usr/local/sbin; }\n');
  host.write('README', 'About\n');
  host.configure({ files: [{ source: 'ops/fix-ips', dest: DEST, installer: ['sudo', 'sh', 'ops/install.sh'] }] });
  host.commit();
  host.grant(`${AGENT} ALL=(root) NOPASSWD: /usr/bin/sh ops/install.sh\n`);
  const install = (answer: string) => host.as(AGENT, [...host.driftlock, 'install', DEST], answer);
  return { host, install };
}

describeWith(['sudo-namespace', 'immutable-flags'], 'root copies and the processes of other users', () => {
  it('runs the installer only after showing it and hearing yes', async () => {
    const { host, install } = await hostWithInstaller();
    for (const answer of ['', 'n\n'])
      expect(install(answer)).toMatchObject({ status: 1, stderr: expect.stringContaining('sudo sh ops/install.sh') });
    expect(await host.verdicts()).toEqual(['error runtime/root-copy']);
    host.append('README', 'An unrelated edit\n');
    expect(install('y\n').status).toBe(0);
    expect(await host.verdicts()).toEqual([]);
  });

  it('refuses while anything that the installer reads is uncommitted', async () => {
    const { host, install } = await hostWithInstaller();
    for (const file of ['ops/fix-ips', 'ops/install.sh', 'ops/lib.sh', 'driftlock.json']) {
      host.append(file, '\n');
      expect(install('y\n')).toMatchObject({
        status: 1,
        stdout: expect.stringContaining(`${file} is not as HEAD has it`),
      });
      host.git('checkout', '-q', file);
    }
    expect(host.stateOf(DEST)).toBe('missing');
  });

  it('leaves a stale helper to lock/helper-stale', async () => {
    const host = await SudoHost.start();
    host.deploySample({ helper: true });
    host.configure({ files: [{ source: 'ops/agent-lock', dest: '/usr/local/sbin/agent-lock' }] });
    host.install('/usr/local/sbin/agent-lock', LOCK_HELPER);
    host.commitChange('ops/agent-lock');
    const verdicts = await host.verdicts();
    expect(verdicts).toContain('warning lock/helper-stale');
    expect(verdicts.join()).not.toMatch(/runtime\/|drift\//);
  });

  it("judges root's process by a full path, says what it can't tell, and takes a relock for no change", async () => {
    const host = await SudoHost.start();
    host.write('loop.sh', 'echo\nread line\n');
    host.configure({ files: [{ source: 'loop.sh', dest: '~/loop.sh' }] });
    host.commit();
    host.cli('deploy');
    await start(host, ['sh', host.path('~/loop.sh')]);
    await start(host, ['sh', 'loop.sh'], host.home);
    for (const flag of ['+i', '-i']) host.asRoot('chattr', flag, host.path('~/loop.sh'));
    expect(await host.verdicts()).toEqual([]);
    host.commitChange('loop.sh');
    host.cli('deploy');
    expect(await host.verdicts()).toEqual(['warning runtime/stale-process', 'info runtime/stale-process']);
  });
});
