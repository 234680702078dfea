import { expect, it } from 'vitest';
import { checkAddress, parseAddress } from './address';

it.each([
  ['web-1.example', { host: 'web-1.example' }],
  ['ops@web:2222', { user: 'ops', host: 'web', port: '2222' }],
  ['ops@corp@web', { user: 'ops@corp', host: 'web' }],
  ['::1', { host: '::1' }],
  ['[::1]:22', { host: '::1', port: '22' }],
])('reads %s', (text, address) => {
  expect(parseAddress(text)).toEqual(address);
});

it.each(['', '-oProxyCommand=x', 'a b', 'a;b', '$(a)', '`a`', 'a\nb', "a'", '%h', 'ssh://a', 'a,b', '22\n'])(
  'takes %j for no host, user or port',
  (text) => {
    const addresses = [{ host: text }, { host: 'web', user: text }, { host: 'web', port: text }];
    for (const address of [parseAddress(text), ...addresses.map(checkAddress)])
      expect(address).toMatchObject({ kind: 'address' });
  },
);
