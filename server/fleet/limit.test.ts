import { expect, it } from 'vitest';
import { limitHosts } from './limit';

const inventory = {
  hosts: new Map(['w1', 'w2', 'd1'].map((host) => [host, { address: { host } }])),
  groups: new Map(Object.entries({ all: ['w1', 'w2', 'd1'], web: ['w1', 'w2'], prod: ['w1', 'd1'] })),
};

it.each([
  ['web', 'w1 w2'],
  ['web, prod', 'w1 w2 d1'],
  ['web:&prod', 'w1'],
  ['!w2,web', 'w1'],
  ['!web', 'd1'],
  ['*1', 'w1 d1'],
])('selects by %s', (pattern, hosts) => {
  expect(limitHosts(inventory, pattern).join(' ')).toBe(hosts);
});

it.each(['wbe', 'web,wbe', 'web,!wbe', '!'])('refuses %s, which names nothing', (pattern) => {
  expect(() => limitHosts(inventory, pattern)).toThrow('matches no group or host');
});
