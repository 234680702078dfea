import { expect, test } from 'vitest';
import { fixed, marksOf } from '../../../test/support/hermes';

const RULE = 'agent/blocklist-inert';
const marks = marksOf(RULE);

const config = (blocklist: string) => `security:\n  website_blocklist: ${blocklist}\n`;

test.each([
  [config('{domains: [a.test]}'), ['website_blocklist']],
  [config('[a.test]'), ['website_blocklist']],
  [config('{enabled: "true", domains: [a.test]}'), ['enabled']],
  [config('{enabled: true, domains: a.test}'), ['domains']],
  [config('{enabled: true, shared_files: [gone.txt, config.yaml]}'), ['gone.txt']],
  [config('{enabled: yes, domains: [a.test]}'), []],
  [config('{enabled: false, domains: [], shared_files: []}'), []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test.each([
  ['{domains: [a]}', '{enabled: true, domains: [a]}'],
  ['\n    domains: [a]', '\n    enabled: true\n    domains: [a]'],
  ['{enabled: no, domains: [a]}', '{enabled: true, domains: [a]}'],
])('the fix of %j', async (before, after) => {
  expect(await fixed(RULE, config(before))).toBe(config(after));
});
