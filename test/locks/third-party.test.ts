import fs from 'node:fs';
import { expect, it } from 'vitest';
import { SCRIPT } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { LOCK_HELPER } from '../support/update-script';
import { changeHelper, HELPER, LOG, PLUGIN, PLUGIN_COPY, sudoHelper, thirdPartyHost } from './hosts';

describeWith(['sudo-namespace'], "a third party's helper", () => {
  it('serves the script, the built-in deployer and a rollback', async () => {
    const host = await thirdPartyHost();
    expect(await host.verdicts()).toEqual([]);

    host.commitChange(PLUGIN, '# by script\n');
    expect(await host.verdicts()).toEqual(['error drift/behind']);
    expect(host.json('deploy')).toMatchObject({ ok: true, deployer: 'script' });
    expect(await host.verdicts()).toEqual([]);

    host.commitChange(PLUGIN, '# built in\n');
    expect(host.json('deploy', '--builtin')).toMatchObject({ ok: true, unlockedMs: expect.any(Number) });
    expect(await host.verdicts()).toEqual([]);

    expect(host.cli('rollback').status).toBe(0);
    expect(host.read(PLUGIN_COPY)).toMatch(/# by script\n$/);
    expect(await host.verdicts()).toEqual(['error drift/behind']);
  });

  it('relocks after a script that dies before its lock', async () => {
    const host = await thirdPartyHost();
    host.edit(SCRIPT, (text) => text.replace('  chmod 444', () => '  kill -KILL $$\n  chmod 444'));
    host.commitChange(PLUGIN);
    expect(host.json('deploy').scriptExitCode).toBe(137);
    expect([host.isLocked(PLUGIN_COPY), host.isLocked('~/.agent/hooks/pre-commit')]).toEqual([true, true]);
  });

  it('is not believed when it prints a failure and exits 0', async () => {
    const host = await thirdPartyHost();
    changeHelper(host, (text) => text.replace('each chattr +i', 'each false'));
    host.asRoot('chattr', '-i', host.path(PLUGIN_COPY));
    expect(sudoHelper(host, 'lock')).toMatchObject({ status: 0, stdout: expect.stringContaining('FAILED') });
    expect(host.cli('helper', 'lock').status).toBe(1);
    expect(await host.verdicts()).toEqual(['error lock/unlocked']);
  });

  it.each([
    ['knows only an older token', (text: string) => text.replace('--deploy', '--update')],
    ['lacks the locked target', (text: string) => text.replace(/.*__init__.*\n/, '')],
  ])('stops a deploy before any change when it %s', async (_, older) => {
    const host = await thirdPartyHost();
    host.install(HELPER, older(LOCK_HELPER));
    host.append('ops/paths.py', '# changed\n');
    host.commitChange(PLUGIN);
    for (const options of [['--builtin'], []]) {
      expect(host.json('deploy', ...options)).toMatchObject({
        ok: false,
        refusals: [{ message: expect.stringContaining('lock/helper-stale') }],
      });
    }
    expect(await host.verdicts()).toEqual(['error drift/behind', 'warning drift/behind', 'warning lock/helper-stale']);
  });

  it('locks a directory by its own flag, and lets a new file into it', async () => {
    const host = await thirdPartyHost();
    changeHelper(host, (text) => text.replace('TARGETS=(', () => 'TARGETS=("$OWNER_HOME/.agent/hooks"'));
    expect(host.json('doctor').findings).toMatchObject([{ rule: 'lock/unlocked', dest: host.path('~/.agent/hooks') }]);
    expect(host.cli('helper', 'lock').status).toBe(0);

    host.write('ops/hooks/pre-push', '#!/bin/sh\n', 0o755);
    host.register('register "ops/hooks/pre-push" "${AGENT_HOME}/hooks/pre-push"');
    host.commit();
    expect(host.cli('deploy', '--builtin').status).toBe(0);
    expect(fs.readdirSync(host.path('~/.agent/hooks'))).toEqual(['pre-commit', 'pre-push']);
    expect(await host.verdicts()).toEqual([]);
  });

  it('tells its token itself where the repo does not hold it', async () => {
    const host = await thirdPartyHost();
    host.install(HELPER, LOCK_HELPER.replace('--deploy', '--fleet-update'));
    host.remove('ops/agent-lock');
    host.configure({ helper: { path: HELPER }, files: [{ source: PLUGIN, dest: PLUGIN_COPY, lock: true }] });
    host.commitChange(PLUGIN);
    expect(host.cli('deploy', '--builtin').status).toBe(0);
    expect(await host.verdicts()).toEqual([]);
  });

  it('gives lock/helper where sudo refuses it, or it hangs', async () => {
    const host = await thirdPartyHost();
    const failure = (cause: string) => [{ rule: 'lock/helper', message: expect.stringContaining(cause) }];
    changeHelper(host, (text) => text.replace('status) each lsattr -d', 'status) exec sleep 8'));
    expect(host.json('doctor').findings).toMatchObject(failure('no answer within 5 s'));
    host.grant('');
    expect(host.json('doctor').findings).toMatchObject(failure('password is required'));
  });

  it('gives lock/helper-writable alone, and is not run, where others than root can change it', async () => {
    const host = await thirdPartyHost();
    const installed = host.inside(HELPER);
    changeHelper(host, (text) => `${text}touch ${host.path('~/ran')}\n`);
    const openings = [
      () => fs.chownSync(installed, fs.statSync(host.home).uid, 0),
      () => fs.chmodSync(installed, 0o757),
      () => (fs.rmSync(installed), fs.symlinkSync(host.path('ops/agent-lock'), installed)),
      () => fs.chmodSync(host.inside('/usr/local/sbin'), 0o777),
    ];
    for (const open of openings) {
      open();
      expect(await host.verdicts()).toEqual(['error lock/helper-writable']);
      fs.rmSync(installed);
      host.install(HELPER, host.read('ops/agent-lock'));
    }
    expect(host.exists('~/ran')).toBe(false);
  });

  it('has only the recent refusals in the tail of its log reported', async () => {
    const host = await thirdPartyHost();
    changeHelper(host, (text) => `${text}# once /var/log/other.log\nAUDIT="${LOG}"\n`);
    const line = (daysAgo: number, outcome: string, user: string) =>
      `${new Date(Date.now() - daysAgo * 86_400_000).toISOString()} | unlock | ${outcome} | token | user=${user} | exit=1\n`;
    const older = line(1, 'REFUSED', 'early') + line(1, 'ACCEPTED', 'ada').repeat(2000) + line(30, 'REFUSED', 'old');
    fs.writeFileSync(host.inside(LOG), older, { mode: 0o644 });
    expect(await host.verdicts()).toEqual([]);
    fs.appendFileSync(host.inside(LOG), line(0, 'REFUSED', 'eve'));
    expect(host.json('doctor').findings).toMatchObject([
      { message: expect.stringContaining('1 recent unlock by eve,') },
    ]);
  });
});
