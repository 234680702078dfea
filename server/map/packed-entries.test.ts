import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packEntries, unpackEntries } from './packed-entries';

const position = fc.record({ line: fc.nat(3), character: fc.nat(3) });
const place = fc.record(
  { file: fc.constantFrom('/update.sh', '/driftlock.json'), range: fc.record({ start: position, end: position }) },
  { requiredKeys: ['file'] },
);
const entry = fc.record(
  {
    source: fc.string(),
    dest: fc.string(),
    modes: fc.constantFrom({ owner: 'script', stated: [0o700], executable: true }, { owner: 'config', stated: 0o600 }),
    lock: fc.boolean(),
    declaredAt: place,
    sourceAt: place,
    role: fc.constant('orch'),
    installer: fc.constant(['sudo', 'bash', 'install.sh']),
  },
  { requiredKeys: ['source', 'dest', 'modes', 'lock'] },
);

test('entries come back from JSON as they were', () => {
  for (const entries of fc.sample(fc.array(entry, { maxLength: 40, size: 'max' }), { seed: 3, numRuns: 100 })) {
    expect(unpackEntries(JSON.parse(JSON.stringify(packEntries(entries))))).toEqual(entries);
  }
});
