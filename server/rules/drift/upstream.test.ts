import { expect, test } from 'vitest';
import { sampleHost } from '../../../test/support/scenario';

test('HEAD behind its upstream is told from the last fetch, with no fetch', async () => {
  const host = sampleHost();
  host.git('remote', 'add', 'origin', host.path('~/no-such-remote'));
  host.commit();
  host.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  host.git('branch', '--set-upstream-to', 'origin/main');
  host.env.EDITOR = 'vi';
  expect(await host.verdicts()).toEqual([]);
  host.git('reset', '-q', '--hard', 'HEAD^');
  expect((await host.finding()).message).toBe('HEAD is 1 commit behind origin/main, as last fetched.');
});
