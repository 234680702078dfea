import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { describeWith } from '../support/prerequisites';
import { AGENT, PASSWORD } from '../support/sudo-host';
import {
  bareHost,
  commitHelper,
  CONFIG,
  generateAndInstall,
  GUARD,
  GUARD_COPY,
  HELPER,
  lockedHost,
  OUT,
} from './hosts';

describeWith(['sudo-namespace'], 'an ordinary user with a generated helper', () => {
  it('goes from helper generate through two deploys and a rollback, and the doctor is right at each step', async () => {
    const host = await bareHost({ helper: undefined });
    expect(await host.verdicts()).toEqual(['error drift/missing', 'error lock/helper', 'warning drift/missing']);

    expect(generateAndInstall(host)).toMatchObject({ status: 0, stderr: '' });
    expect(host.isLocked('/usr/local/sbin/driftlock-helper')).toBe(true);
    expect(await host.verdicts()).toEqual(['error drift/missing', 'warning drift/missing']);

    expect(host.cli('deploy').status).toBe(0);
    expect(await host.verdicts()).toEqual([]);
    expect(host.asAgent('rm', '-f', host.path(GUARD_COPY)).stderr).toContain('Operation not permitted');

    host.commitChange(GUARD);
    expect(await host.verdicts()).toEqual(['error drift/behind']);

    expect(host.json('deploy')).toMatchObject({ ok: true, unlockedMs: expect.any(Number) });
    expect(host.read(GUARD_COPY)).toContain('# changed');
    expect(await host.verdicts()).toEqual([]);

    expect(host.cli('rollback').status).toBe(0);
    expect(host.read(GUARD_COPY)).not.toContain('# changed');
    expect(host.isLocked(GUARD_COPY)).toBe(true);
    expect(await host.verdicts()).toEqual(['error drift/behind']);
  });

  it('deploys read-only before there is a helper, and locks once there is one', async () => {
    const host = await bareHost();
    expect(host.cli('deploy').status).toBe(1);
    expect(host.modeOf(GUARD_COPY)).toBe('444');
    expect(await host.verdicts()).toEqual(['error lock/unlocked', 'error lock/helper']);

    generateAndInstall(host);
    expect(host.cli('helper', 'lock').status).toBe(0);
    expect(await host.verdicts()).toEqual([]);
  });

  it('commits the helper, locks one more file, and drops another', async () => {
    const host = await lockedHost();
    commitHelper(host, 'ops/any-name.sh');
    expect(await host.verdicts()).toEqual([]);
    expect(host.json('status').targets).toContainEqual({ path: HELPER, lock: 'locked' });

    host.configure({ ...CONFIG, files: CONFIG.files.map((file) => ({ ...file, lock: file.lock === undefined })) });
    host.edit('ops/any-name.sh', (text) => text.replace(/.*guard\.py.*\n/, ''));
    host.commit();
    const stale = host.json('doctor').findings.filter(({ rule }) => rule === 'lock/helper-stale');
    expect(stale).toMatchObject([{ message: expect.stringMatching(/differs from .*, and lacks ~\/.agent\/tool.sh/) }]);

    expect(generateAndInstall(host).status).toBe(0);
    commitHelper(host, 'ops/any-name.sh');
    expect(host.cli('deploy').status).toBe(0);
    expect([host.isLocked('~/.agent/tool.sh'), host.isLocked(GUARD_COPY)]).toEqual([true, false]);
    expect(await host.verdicts()).toEqual([]);
  });

  it('has the helper itself relocked', async () => {
    const host = await lockedHost();
    host.asRoot('chattr', '-i', HELPER);
    expect(host.json('doctor').findings).toMatchObject([{ rule: 'lock/unlocked', dest: HELPER }]);
    expect(host.cli('doctor', '--fix').status).toBe(0);
    expect(host.isLocked(HELPER)).toBe(true);
  });

  it('needs a password to unlock under --strict, and none to lock', async () => {
    const host = await lockedHost({}, '--strict');
    host.setPassword();
    expect(await host.verdicts()).toEqual([]);
    host.commitChange(GUARD);
    expect(host.json('deploy')).toMatchObject({ ok: false, failure: expect.stringContaining('password is required') });
    expect(host.read(GUARD_COPY)).not.toContain('# changed');

    const command = host.commandAs(AGENT, 'script', '-qec', `${host.driftlock.join(' ')} deploy`, '/dev/null');
    const terminal = spawn(...command, { env: host.env, timeout: 30_000 });
    terminal.stdout.on(
      'data',
      (text) => String(text).includes('password for') && terminal.stdin.write(`${PASSWORD}\n`),
    );
    expect(await once(terminal, 'exit')).toEqual([0, null]);
    expect(host.read(GUARD_COPY)).toContain('# changed');
    expect(host.isLocked(GUARD_COPY)).toBe(true);
  });

  it('is told by install.sh what the policy lacks, or grants too freely, and the policy stays as it was', async () => {
    const host = await bareHost();
    host.cli('helper', 'generate', '--out', host.path(OUT));
    const lenient = host.read(`${OUT}/sudoers`);
    const ungranted = host.asRoot(host.path(`${OUT}/install.sh`));
    expect(ungranted).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`NOPASSWD: ${HELPER} unlock --deploy`),
    });
    expect(fs.readdirSync(host.inside('/etc/sudoers.d'))).toEqual([]);

    host.grant(lenient);
    host.cli('helper', 'generate', '--out', host.path(OUT), '--strict');
    expect(host.asRoot(host.path(`${OUT}/install.sh`)).status).toBe(1);
    expect(host.isLocked(HELPER)).toBe(true);
  });

  it('locks paths that look like shell code', async () => {
    const dests = ['~/a b/it\'s "x".txt', '~/$(touch ran)/`touch ran`', '~/-n/-R', '~/*/\\;é'];
    const host = await lockedHost({ files: dests.map((dest) => ({ source: GUARD, dest, lock: true })) });
    commitHelper(host);
    host.commitChange(GUARD);
    expect(host.cli('deploy').status).toBe(0);
    expect(dests.filter((dest) => !host.isLocked(dest))).toEqual([]);
    expect(await host.verdicts()).toEqual([]);
  });
});

describeWith(['sudo-namespace'], 'what root would never run into', () => {
  it('reports a dest that it cannot read', async () => {
    const host = await lockedHost();
    host.asRoot('chown', 'root', host.path('~/.agent/tool.sh'));
    host.asRoot('chmod', '700', host.path('~/.agent/tool.sh'));
    expect(host.json('doctor').findings).toMatchObject([
      { rule: 'drift/unknown', message: expect.stringContaining('permission denied') },
    ]);
  });

  it("gives git's own remedy for a repo of another account's, and prunes nothing", async () => {
    const host = await lockedHost({ orphans: [{ dir: '~/.agent' }] });
    host.asRoot('chown', '-R', 'nobody', host.repo);
    expect(host.json('doctor').findings).toMatchObject([
      { rule: 'drift/unknown', message: expect.stringContaining('safe.directory') },
    ]);
    expect([host.cli('clean').status, host.cli('deploy').status]).toEqual([2, 2]);
    expect(host.exists('~/.agent/tool.sh')).toBe(true);
  });

  it('leaves all old and locked when the disk fills', async () => {
    const host = await bareHost();
    host.mount('tmpfs', '~/.agent', 'size=64k');
    for (const name of ['a', 'b', 'c']) host.write(`guard/${name}`, 'old\n');
    host.commit();
    generateAndInstall(host);
    expect(host.cli('deploy').status).toBe(0);

    for (const name of ['a', 'b', 'c']) host.write(`guard/${name}`, name === 'b' ? 'x'.repeat(100_000) : 'new\n');
    host.commit();
    expect(host.json('deploy')).toMatchObject({ ok: false, failure: expect.stringMatching(/guard\/b: no space/) });
    const guard = host.inside('~/.agent/guard');
    expect(fs.readdirSync(guard)).toEqual(['a', 'b', 'c', 'guard.py']);
    expect(['a', 'b', 'c'].map((name) => fs.readFileSync(`${guard}/${name}`, 'utf8')).join('')).toBe('old\n'.repeat(3));
    expect(await host.verdicts()).toEqual(Array(3).fill('error drift/behind'));
  });
});
