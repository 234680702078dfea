import { expect, test } from 'vitest';
import { COPY, sampleHost } from '../../../test/support/scenario';

test.each(['mkdir', 'mkfifo'])('what %s makes at a dest is the wrong type, and is not read', async (maker) => {
  const host = sampleHost();
  host.remove(COPY);
  host.run(maker, host.path(COPY));
  expect(await host.verdicts()).toEqual(['error drift/wrong-type']);
});
