import { expect, test } from 'vitest';
import { COPY, sampleHost, SOURCE } from '../../../test/support/scenario';

test.each([true, false])('an edit and a commit make a conflict (state files: %s)', async (withState) => {
  const host = sampleHost();
  if (!withState) host.remove('~/.agent/state');
  host.append(COPY, '# on the host\n');
  host.commitChange();
  expect(await host.verdicts()).toEqual(['error drift/conflict']);
});

test.each([true, false])('an edit to the newest version is no conflict (state files: %s)', async (withState) => {
  const host = sampleHost();
  host.append(SOURCE, '# deployed before it was committed\n');
  host.runScript();
  host.commit();
  if (!withState) host.remove('~/.agent/state');
  host.append(COPY, '# on the host\n');
  expect(await host.verdicts()).toEqual(['error drift/edited']);
});

test('the recorded commit is no proof that the copy was written', async () => {
  const host = sampleHost();
  host.commitChange();
  host.write('~/.agent/state/update-commit', host.git('rev-parse', 'HEAD'));
  host.append(COPY, '# on the host\n');
  expect(await host.verdicts()).toEqual(['error drift/conflict']);
});
