import { expect, test } from 'vitest';
import { configuredHost, sampleHost } from '../../../test/support/scenario';

test('a plugin directory may link to its source, but not dangle', async () => {
  const host = sampleHost();
  host.link('~/.hermes/plugins/guard', 'plugins/guard');
  expect(await host.verdicts()).toEqual([]);
  host.link('~/.hermes/plugins/guard', '~/old-repo/plugins/guard');
  expect(await host.verdicts()).toEqual(['error drift/broken-link']);
});

test('a link entry must point at its own source', async () => {
  const host = configuredHost({ files: [{ source: 'a', dest: '~/a', link: true }] }, { a: 'a', b: 'a' });
  host.link('~/a', 'b');
  expect(await host.verdicts()).toEqual(['error drift/broken-link']);
});
