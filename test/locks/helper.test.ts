import fs from 'node:fs';
import os from 'node:os';
import { expect, it } from 'vitest';
import { describeWith } from '../support/prerequisites';
import { AGENT, PASSWORD, type SudoHost } from '../support/sudo-host';
import {
  bareHost,
  commitHelper,
  generateAndInstall,
  GUARD,
  GUARD_COPY,
  HELPER,
  lockedHost,
  logLines,
  sudoHelper,
} from './hosts';

const grantEveryArgument = (host: SudoHost) => host.grant(`${AGENT} ALL=(root) NOPASSWD: ${HELPER}\n`);
const update = (host: SudoHost) => host.as(AGENT, ['sudo', '-Sk', HELPER, 'update', '--deploy'], `${PASSWORD}\n`);
const installed = (host: SudoHost) => fs.readFileSync(host.inside(HELPER), 'utf8');

describeWith(['sudo-namespace'], 'the generated helper', () => {
  it('refuses and logs anything but its verbs, and the doctor tells of the unlocks', async () => {
    const host = await lockedHost();
    expect(sudoHelper(host, 'unlock').stderr).toContain('password is required');

    grantEveryArgument(host);
    const unlocks = [['unlock'], ['unlock', '--x'], ['unlock', '--deploy', 'more'], ['unlock', '--orchestrator']];
    const attempts = [[], ['lock', 'more'], ['a\nb | c'], ...unlocks];
    expect(attempts.map((args) => sudoHelper(host, ...args).status)).toEqual(attempts.map(() => 1));
    expect(host.isLocked(GUARD_COPY)).toBe(true);
    const line = new RegExp(`^[\\d-]+T[\\d:]+Z \\| [a-z?]+ \\| REFUSED \\| \\w+ \\| user=${AGENT} \\| exit=1$`);
    expect(logLines(host).filter((logged) => line.test(logged))).toHaveLength(attempts.length);
    expect(host.json('doctor').findings).toMatchObject([
      { rule: 'lock/refused', severity: 'info', message: expect.stringContaining(`4 recent unlocks by ${AGENT}`) },
    ]);
  });

  it("lets an orchestrator's account unlock the agent's targets, on an orchestrator's host", async () => {
    const host = await lockedHost({ roles: { orch: { users: ['nobody'], hosts: [os.hostname()] } } });
    const unlock = () => host.as('nobody', ['sudo', '-n', HELPER, 'unlock', '--orchestrator']);
    expect(unlock().stdout).toContain(`UNLOCKED: ${host.path(GUARD_COPY)}`);
    expect(logLines(host).at(-1)).toContain('| unlock | ACCEPTED | orchestrator | user=nobody | exit=0');

    host.edit('driftlock.json', (text) => text.replace(`"${os.hostname()}"`, '"elsewhere"'));
    host.commit();
    generateAndInstall(host);
    expect(unlock()).toMatchObject({ status: 1, stderr: expect.stringContaining('no orchestrator') });
    expect(host.isLocked(GUARD_COPY)).toBe(true);
  });

  it('takes nothing from the environment', async () => {
    const host = await lockedHost();
    host.write('~/bin/lsattr', '#!/bin/sh\necho faked\n', 0o755);
    host.write('~/start.sh', 'echo faked\n');
    const environment = [
      `PATH=${host.path('~/bin')}`,
      `BASH_ENV=${host.path('~/start.sh')}`,
      'HOME=/',
      'ACCOUNT_HOME=/',
    ];
    expect(host.asRoot('env', ...environment, HELPER, 'status').stdout).toBe(
      `${HELPER}: locked\n${host.path(GUARD_COPY)}: locked\n`,
    );
  });

  it('skips a missing target, and acts on no link', async () => {
    const host = await bareHost();
    generateAndInstall(host);
    expect(sudoHelper(host, 'lock')).toMatchObject({ status: 0, stdout: `LOCKED: ${HELPER}\n` });

    const expectUntouched = (why: string) => {
      expect(sudoHelper(host, 'lock')).toMatchObject({ status: 1, stderr: expect.stringContaining(why) });
      expect([host.isLocked(GUARD), host.modeOf(GUARD)]).toEqual([false, '644']);
    };
    fs.chmodSync(host.path(GUARD), 0o644);
    host.link(GUARD_COPY, GUARD);
    expectUntouched('is a link');
    host.remove(GUARD_COPY);
    fs.linkSync(host.path(GUARD), host.path(GUARD_COPY));
    expectUntouched('hard link');
    host.link('~/.agent/guard', 'guard');
    expectUntouched('lies behind');
  });

  it('works behind a link that was there when it was generated', async () => {
    const host = await bareHost();
    host.write('~/elsewhere/keep', '');
    host.link('~/.agent', '~/elsewhere');
    generateAndInstall(host);
    commitHelper(host);
    expect(host.cli('deploy').status).toBe(0);
    expect(await host.verdicts()).toEqual([]);
  });

  it('makes a file read-only, and fails, on a file system with no flags', async () => {
    const host = await bareHost();
    host.mount('ramfs', '~/.agent');
    generateAndInstall(host);
    host.cli('deploy');
    host.run('chmod', '644', host.path(GUARD_COPY));
    expect(sudoHelper(host, 'lock')).toMatchObject({ status: 1, stderr: expect.stringContaining('only read-only') });
    expect(await host.verdicts()).toEqual(['error lock/unlocked']);
    expect(sudoHelper(host, 'unlock', '--deploy').status).toBe(0);
  });

  it('uses chflags and stat as their macOS manual pages give them, here on stand-ins', async () => {
    const host = await lockedHost();
    const flags = host.path('~/flags');
    const standIns = {
      uname: 'echo Darwin',
      id: `[ "$1" = -P ] && echo "$2:*:501:20::0:0:Name:${host.home}:/bin/zsh" || echo ${AGENT}`,
      chflags: `[ "$1" = -h ] && case $2 in uchg) echo nodump,uchg ;; nouchg) echo - ;; esac >${flags}`,
      stat: `[ "$1 $2" = '-f %Sf %N' ] && shift 2 && for file; do echo "$(cat ${flags}) $file"; done`,
    };
    for (const [name, code] of Object.entries(standIns)) host.write(`~/mac/${name}`, `#!/bin/sh\n${code}\n`, 0o755);
    host.write('~/on-mac', installed(host).replace('\nPATH=', `\nPATH=${host.path('~/mac')}:`), 0o755);
    const lastLine = (...args: string[]) =>
      host
        .run(host.path('~/on-mac'), ...args)
        .split('\n')
        .at(-1);
    const copy = host.path(GUARD_COPY);
    expect([lastLine('lock'), lastLine('status')]).toEqual([`LOCKED: ${copy}`, `${copy}: locked`]);
    expect([lastLine('unlock', '--deploy'), lastLine('status')]).toEqual([`UNLOCKED: ${copy}`, `${copy}: not locked`]);
  });

  it.each([{ source: 'ops/agent-lock' }, {}])('updates itself from HEAD alone, with a password: %j', async (named) => {
    const host = await lockedHost({ helper: { path: HELPER, ...named } });
    host.setPassword();
    expect(update(host)).toMatchObject({ status: 1, stderr: expect.stringContaining('REFUSED: HEAD') });

    commitHelper(host);
    host.append('ops/agent-lock', '# second version\n');
    expect(update(host)).toMatchObject({ status: 1, stderr: expect.stringContaining('uncommitted changes') });
    host.commit();
    expect(await host.verdicts()).toEqual(['warning lock/helper-stale', 'info lock/refused']);
    expect(sudoHelper(host, 'update', '--deploy').stderr).toContain('password is required');
    expect(installed(host)).not.toContain('second version');

    // Git refuses root in another account's repo, so this passes only as the account.
    expect(update(host).status).toBe(0);
    expect(installed(host)).toBe(host.read('ops/agent-lock'));
    expect(await host.verdicts()).toEqual(['info lock/refused']);
    expect(fs.readdirSync(host.inside('/usr/local/sbin'))).toEqual(['.agent-lock.host', 'agent-lock']);
  });
});
