import { expect, test } from 'vitest';
import { configuredHost, sampleHost } from '../../../test/support/scenario';

test.each([
  ['{\n  "fils": []\n}', 2, /unknown key "fils"/, /"files"/],
  ['{ "files": [\n  { "sorce": "a", "dest": "~/a" }] }', 2, /unknown key "sorce"/, /"source"/],
  ['{ "files": [\n  { "source": "a" }] }', 2, /"files.0.dest" is missing/, /./],
  ['{ "files": [{ "source": "a", "dest": "~/a",\n  "mode": 700 }] }', 2, /expected string/, /./],
  ['{ "files": [{ "source": "a",\n  "dest": "a" }] }', 2, /not an absolute path/, /~\//],
  ['{ "rules": {\n  "drift/behnd": "off" } }', 2, /unknown rule/, /"drift\/behind"/],
  ['{ "rules": {\n  "drift/behind": "loud" } }', 2, /off, info, warning, error/, /./],
  ['{\n  "script": "ops/none.sh" }', 2, /no such file/, /./],
  ['{\n  "script": false\n  "files": [] }', 3, /comma expected/, /./],
  ['{ "files": [],\n  "files": [] }', 2, /given twice/, /./],
  ['{ "script": ".gitignore" }', 1, /no register line/, /./],
  ['{ "rules": { "map/config": "off" }', 1, /not valid JSON/, /./],
  ['[]', 1, /expected object/, /./],
  ['['.repeat(100_000), 1, /nested/, /./],
  [Buffer.from('{}', 'utf16le'), 1, /not UTF-8/, /Save it/],
])('a faulty config gives one finding at the fault (%#)', async (text, line, message, remedy) => {
  const host = sampleHost();
  host.write('driftlock.json', text);
  const finding = await host.finding();
  expect(finding).toMatchObject({ rule: 'map/config', severity: 'error', file: host.path('driftlock.json'), line });
  expect(finding.message).toMatch(message);
  expect(finding.remedy).toMatch(remedy);
});

test('the valid entries of a faulty config are still checked, at their own lines', async () => {
  const host = configuredHost(
    {
      files: [
        { source: 'a', dest: '~/a', lok: true },
        { source: 'gone', dest: '~/b' },
      ],
    },
    { a: 'a' },
  );
  const [, missing] = await host.findings();
  expect(await host.verdicts()).toEqual(['error map/config', 'error map/source-missing']);
  expect(missing.at.range.start.line + 1).toBe(host.lineOf('driftlock.json', '"gone"'));
});
