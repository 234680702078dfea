import fs from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/prerequisites';
import { hostWithPendingChanges, looseEnds } from './faulty-host';

const HELPER = '/usr/local/sbin/agent-lock';
const GUARD = '~/.hermes/plugins/guard/__init__.py';

describeWith(['sudo-namespace'], 'locks in an odd state', () => {
  test('a target that was locked through a link ends as a locked copy, and the repo is freed', async () => {
    const host = await hostWithPendingChanges();
    host.write('plugins/guard/__init__.py', '# guard\n');
    host.edit('driftlock.json', (text) => text.replace('guard.py', 'plugins/guard/__init__.py'));
    host.commit();
    host.run('sudo', HELPER, 'unlock', '--deploy');
    host.link('~/.hermes/plugins/guard', 'plugins/guard');
    host.run('sudo', HELPER, 'lock');
    expect(host.cli('deploy', '--force').status).toBe(0);
    expect([host.isLocked(GUARD), host.isLocked('plugins/guard/__init__.py')]).toEqual([true, false]);
  });

  test('a copy that only the installed helper still locks is deployed through it', async () => {
    const host = await hostWithPendingChanges();
    host.edit('agent-lock', (text) => text.replace(/.*__init__.*\n/, ''));
    host.commit();
    expect(host.cli('deploy', 'guard.py').status).toBe(0);
    expect(host.read(GUARD)).toContain('# changed');
  });

  test('a new directory in a locked one inherits its group', async () => {
    const host = await hostWithPendingChanges();
    const hooks = host.path('~/.agent/hooks');
    host.asRoot('sh', '-c', 'chattr -i "$1" && chgrp 50 "$1" && chmod 2775 "$1" && chattr +i "$1"', 'sh', hooks);
    host.write('hooks/lib/deep/x.py', '# new\n');
    host.commit();
    expect(host.cli('deploy', '--force').status).toBe(0);
    expect([fs.statSync(`${hooks}/lib/deep`).gid, looseEnds(host)]).toEqual([50, []]);
  });

  test('a damaged journal does not keep the locks off', async () => {
    const host = await hostWithPendingChanges();
    host.write('~/.local/state/driftlock/journal.json', '{');
    host.run('sudo', HELPER, 'unlock', '--deploy');
    expect(host.cli('helper', 'lock').stderr).toContain('journal.json');
    expect(looseEnds(host)).toEqual(['.local/state/driftlock/journal.json']);
  });
});
