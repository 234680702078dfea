import fs from 'node:fs';
import { expect, test } from 'vitest';
import { COPY, sampleHost } from '../../../test/support/scenario';

test('an edit of the same size, with the mtime put back, is seen', async () => {
  const host = sampleHost();
  const { atime, mtime } = fs.statSync(host.path(COPY));
  host.edit(COPY, (text) => text.replace('alive', 'ALIVE'));
  fs.utimesSync(host.path(COPY), atime, mtime);
  expect(await host.verdicts()).toEqual(['error drift/edited']);
});

test('a copy saved with CRLF says that only line endings differ', async () => {
  const host = sampleHost();
  host.edit(COPY, (text) => text.replaceAll('\n', '\r\n'));
  expect(await host.finding()).toMatchObject({
    rule: 'drift/edited',
    message: expect.stringContaining('only line endings'),
  });
});

test.each([
  ["code on the header's third line", (text) => text.replace('update.sh\n\n', 'update.sh\nimport evil\n')],
  ["a CR on the header's third line", (text) => text.replace('update.sh\n\n', 'update.sh\n\r\n')],
  ['a copy written anew', () => 'print("mine")\n'],
])('%s is an edit, and nothing else', async (_, change) => {
  const host = sampleHost();
  host.edit(COPY, change);
  expect(await host.verdicts()).toEqual(['error drift/edited']);
});

test('nothing is stripped from a hook, which gets no header', async () => {
  const host = sampleHost();
  const header = host.read(COPY).split('\n').slice(1, 4).join('\n');
  host.edit('~/.agent/hooks/pre-commit', (text) => text.replace('\n', `\n${header}\n`));
  expect(await host.verdicts()).toEqual(['error drift/edited']);
});

test("an agent's edit to a deployed skill is only info", async () => {
  const host = sampleHost();
  host.write('skills/notes/SKILL.md', '# Notes\n');
  host.commit();
  host.write('~/.agent/skills/notes/SKILL.md', '# Notes\nLearnt today.\n');
  expect(await host.finding()).toMatchObject({
    rule: 'drift/edited',
    severity: 'info',
    remedy: expect.stringContaining('adopt'),
  });
  expect(host.cli('status').status).toBe(0);
});
