import { expect, test } from 'vitest';
import { describeWith } from '../../support/prerequisites';
import { hostWithPendingChanges, looseEnds, snapshot, withFault } from './faulty-host';

const DEPLOY = ['deploy', '--force'];
const LONG = 600_000;

/** Strikes step after step of `command`, until it runs to its end. `reverse` takes the host back. */
function strikeEach(host, fault, command, reverse, stride = 1) {
  const before = snapshot(host);
  expect(host.cli(...command).status).toBe(0);
  const after = snapshot(host);
  expect(host.cli(...reverse).status).toBe(0);

  const outcomes = new Set();
  for (let step = 1; ; step += stride) {
    const { struck, status, stdout, stderr } = withFault(host, fault, step, command);
    const story = `step ${step}: ${stderr}${stdout}`;
    expect(snapshot(host), story).toEqual(status === 0 ? after : before);
    expect(looseEnds(host), story).toEqual([]);
    expect(stderr, story).not.toMatch(/^\s+at /m);
    if (!struck) return outcomes;
    expect(step, 'the number of steps must not grow with history').toBeLessThan(300);
    if (status === 0) expect(host.cli(...reverse).status, story).toBe(0);
    else outcomes.add(/fault at (\w+)/.exec(stderr)![1]);
  }
}

describeWith(['sudo-namespace'], 'a handled failure leaves all old and locked', () => {
  test('at every step of a deploy', { timeout: LONG }, async () => {
    const failed = strikeEach(await hostWithPendingChanges(), 'EIO', DEPLOY, ['rollback']);
    expect([...failed]).toEqual(
      expect.arrayContaining(['spawn', 'renameSync', 'linkSync', 'fsync', 'copyFile', 'writeFileSync']),
    );
  });

  test('at every step of a rollback', { timeout: LONG }, async () => {
    const host = await hostWithPendingChanges();
    host.cli(...DEPLOY);
    expect([...strikeEach(host, 'ENOSPC', ['rollback'], DEPLOY)]).toEqual(
      expect.arrayContaining(['spawn', 'renameSync', 'symlinkSync']),
    );
  });

  test.each(['SIGINT', 'SIGTERM'])('after %s', { timeout: LONG }, async (signal) => {
    expect(strikeEach(await hostWithPendingChanges(), signal, DEPLOY, ['rollback'], 13).size).toBeGreaterThan(2);
  });

  test('a rename that gives EBUSY names the path', async () => {
    const host = await hostWithPendingChanges();
    const { stdout } = withFault(host, 'EBUSY', 'renameSync', DEPLOY, '~/.agent/bin/edited.sh');
    expect(stdout).toContain(`${host.path('~/.agent/bin/edited.sh')}: resource busy`);
  });

  test.each([
    ['edited just before its rename', 'renameSync', '~/.agent/bin/edited.sh'],
    ['made just before it is placed', 'linkSync', '~/.agent/hooks/post-merge'],
    ['made a file just before a directory is placed', 'renameSync', '~/.agent/bin/new'],
  ])('a dest that is %s is not lost', async (_, step, dest) => {
    const host = await hostWithPendingChanges();
    const before = snapshot(host);
    expect(withFault(host, 'edit', step, DEPLOY, dest)).toMatchObject({ struck: true, status: 1 });
    expect(snapshot(host)).toEqual({ ...before, [dest.slice(2)]: expect.stringContaining('at the last moment') });
    expect(looseEnds(host)).toEqual([]);
  });

  test('a new directory that someone else makes at the last moment keeps their files, and gets ours', async () => {
    const host = await hostWithPendingChanges();
    expect(withFault(host, 'fill', 'renameSync', DEPLOY, '~/.agent/bin/new')).toMatchObject({
      struck: true,
      status: 0,
    });
    expect(host.read('~/.agent/bin/new/theirs.txt')).toContain('at the last moment');
    expect(host.read('~/.agent/bin/new/job.py')).toContain('# new');
    expect(looseEnds(host)).toEqual([]);
  });
});
