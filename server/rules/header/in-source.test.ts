import { expect, test } from 'vitest';
import { COPY, sampleHost, SOURCE } from '../../../test/support/scenario';

test('a copy pasted over its source is reported on the header, and stays so when deployed', async () => {
  const host = sampleHost();
  host.write(SOURCE, host.read(COPY));
  host.commit();
  expect(await host.finding()).toMatchObject({ rule: 'header/in-source', file: host.path(SOURCE), line: 2 });
  host.runScript();
  expect(await host.verdicts()).toEqual(['error header/in-source']);
});
