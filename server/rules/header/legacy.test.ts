import { expect, test } from 'vitest';
import { COPY, sampleHost } from '../../../test/support/scenario';

test('a header above the shebang leaves the content in sync', async () => {
  const host = sampleHost();
  host.edit(COPY, (text) => text.replace(/^(.*\n)(.*\n.*\n\n)/, '$2$1'));
  expect(await host.verdicts()).toEqual(['warning header/legacy']);
  expect(host.stateOf(COPY)).toBe('in-sync');
});
