import { expect, test } from 'vitest';
import { entryPointOf, isMatch } from './command-line';
import { gatewayCommandOf } from './gateway';

test.each([
  ['/usr/bin/python3.11 -u -X dev x.py y.py', 'script x.py'],
  ['Python -um pkg.mod x.py', 'module pkg.mod'],
  ['python3 -mpdb x.py', 'module pdb'],
  ['python3 -c pass x.py', 'inline pass'],
  ['python3 - x.py', 'inline x.py'],
  ['bash -euo pipefail x.sh', 'script x.sh'],
  ['bash -lc x.sh', 'inline x.sh'],
  ['busybox sh -- x.sh', 'script x.sh'],
  ['node -r setup.js x.js', 'script x.js'],
  ['node --watch x.js', 'inline x.js'],
  ['deno run -A x.ts', 'script x.ts'],
  ['perl -ne print x.pl', 'inline print'],
  ['vim x.py', 'binary vim'],
  ['sudo python3 x.py', 'binary sudo'],
])('%s runs the %s', (line, expected) => {
  const { kind, word } = entryPointOf(line.split(' '));
  expect(`${kind} ${word}`).toBe(expected);
});

test.each([
  ['java -jar worker.jar', true],
  ['python3 -m worker', true],
  ['less worker.log', false],
  ['sh /usr/bin/zgrep worker log.gz', false],
  ['bash -c worker', false],
  ['node /usr/bin/driftlock restart worker', false],
])('whether %s matches "worker" is %s', (line, expected) => {
  expect(isMatch(line.split(' '), 'worker')).toBe(expected);
});

test.each([
  ['python -m hermes_cli.main --profile=work gateway run', { verb: 'run', profile: 'work' }],
  ['hermes gateway -p work restart', { verb: 'restart', profile: 'work' }],
  ['python gateway/run.py', { verb: 'run' }],
  ['hermes chat gateway', undefined],
  ['less hermes gateway', undefined],
  ['api-gateway run', undefined],
])('%s asks %j of the gateway', (line, expected) => {
  expect(gatewayCommandOf(line.split(' '))).toEqual(expected);
});
