import { expect, test } from 'vitest';
import { COPY, sampleHost, SOURCE } from '../../../test/support/scenario';

test('a dirty source is only info, since copies are compared with HEAD', async () => {
  const host = sampleHost();
  host.append(SOURCE, '# not yet\n');
  expect(await host.verdicts()).toEqual(['info drift/uncommitted']);
  expect(host.stateOf(COPY)).toBe('in-sync');
});
