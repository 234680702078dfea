import { expect, test } from 'vitest';
import { REGISTER_LINES, SCRIPT } from '../../../test/support/host';
import { sampleHost } from '../../../test/support/scenario';

test('a half-typed line is one finding; the other entries stay, and nothing is called an orphan', async () => {
  const host = sampleHost();
  host.commitChange('ops/schema.sql');
  host.edit(SCRIPT, (text) => text.replace(REGISTER_LINES[1], () => 'register "ops/paths.py" "${AGENT'));
  const [syntax] = await host.findings();
  expect(await host.verdicts()).toEqual(['error map/syntax', 'warning drift/behind']);
  expect(syntax.at.range.start.line + 1).toBe(host.lineOf(SCRIPT, '"ops/paths.py"'));
});

test.each([
  ['deleted', (host) => host.remove(SCRIPT)],
  ['emptied', (host) => host.write(SCRIPT, '')],
])("a script that is %s is reported, and HEAD's entries are still checked", async (_, damage) => {
  const host = sampleHost();
  host.commitChange();
  damage(host);
  expect(await host.verdicts()).toEqual(['error map/syntax', 'warning drift/behind']);
});
