import { expect, test } from 'vitest';
import { COPY, sampleHost, Scenario, SOURCE } from '../../../test/support/scenario';

test('a copy with the right content and no header', async () => {
  const host = sampleHost();
  host.write(COPY, host.read(SOURCE));
  expect(await host.verdicts()).toEqual(['warning header/missing']);
});

test('a script that only copies raises nothing', async () => {
  const host = new Scenario();
  host.write('a.py', 'print(1)\n');
  host.write(
    'bin/put',
    '#!/bin/bash\nregister() { mkdir -p "${2%/*}"; cp "$1" "$2"; }\nregister a.py ~/.bot/scripts/a.py\n',
  );
  host.commit();
  host.run('bash', 'bin/put');
  expect(host.stateOf('~/.bot/scripts/a.py')).toBe('in-sync');
  expect(await host.verdicts()).toEqual([]);
});
