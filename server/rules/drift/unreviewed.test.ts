import { expect, test } from 'vitest';
import { sampleHost, SOURCE } from '../../../test/support/scenario';

test('a deploy of a dirty tree is unreviewed, also once the tree is reverted', async () => {
  const host = sampleHost();
  host.append(SOURCE, '# trying something\n');
  host.runScript();
  expect(await host.verdicts()).toEqual(['warning drift/unreviewed']);
  host.git('checkout', SOURCE);
  expect(await host.verdicts()).toEqual(['warning drift/unreviewed']);
});

test('committing the work settles it', async () => {
  const host = sampleHost();
  host.append(SOURCE, '# trying something\n');
  host.runScript();
  host.commit();
  expect(await host.verdicts()).toEqual([]);
});

test('telling git to assume the source unchanged hides nothing', async () => {
  const host = sampleHost();
  host.git('update-index', '--assume-unchanged', SOURCE);
  host.append(SOURCE, '# hidden\n');
  host.runScript();
  expect(await host.verdicts()).toEqual(['warning drift/unreviewed']);
});
