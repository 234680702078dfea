import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { metadataUrl } from './metadata-url';

test('an address is marked where it is used, or else where it is kept', async () => {
  const shell = marksOf(metadataUrl, 'shell');
  expect(await shell('U=http://169.254.169.254', 'curl "$U/latest"')).toEqual(['"$U/latest"']);
  expect(await shell('export U=http://169.254.169.254')).toEqual(['http://169.254.169.254']);
});

test.each(['http://10.0.0.7:8080/', '192.168.1.2', 'http://[fd12::1]/', 'http://100.64.0.9'])(
  '%s is only info',
  async (url) => {
    expect(await hitsOf(metadataUrl, 'shell', `curl '${url}'`)).toMatchObject([{ level: 'info' }]);
  },
);
