import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SCRIPT } from '../support/host';
import { CLI, COPY, sampleHost, SOURCE, type Scenario } from '../support/scenario';

/** The kernel's cap on all writable memory, so it covers buffers and WASM too. */
const CAPPED = ['prlimit', `--data=${768 << 20}`];
const MIB = 1 << 20;

const times = (count: number, make: (index: number) => unknown) =>
  Array.from({ length: count }, (_, index) => make(index));
const grow = (file: string, size: number) => (host: Scenario) => fs.truncateSync(host.path(file), size);

const PAST_A_LIMIT: [what: string, says: string, make: (host: Scenario) => void][] = [
  ['a script of 40 MiB', 'limit of 32 MiB', grow(SCRIPT, 40 * MIB)],
  ['a config of 33 MiB', 'limit of', (host) => host.write('driftlock.json', ' '.repeat(33 * MIB))],
  [
    'a config that is all tokens',
    'limit of',
    (host) => host.write('driftlock.json', `{"files":[${'0,'.repeat(15 * MIB)}0]}`),
  ],
  [
    'a config that is all faults',
    'too many faults',
    (host) => host.write('driftlock.json', `{"files":[${'0,'.repeat(240_000)}0]}`),
  ],
  ['a script that is all tokens', 'limit of', (host) => host.register('a;'.repeat(15 * MIB))],
  ['a source of 40 MiB', 'limit of 1 MiB', grow(SOURCE, 40 * MIB)],
  ['a copy of 1 GiB', 'was edited', grow(COPY, 1024 * MIB)],
  [
    '100,001 register lines',
    'limit of 100,000',
    (host) => host.register(times(100_001, (n) => `register "ops/schema.sql" "$HOME/${n}"`).join('\n')),
  ],
  [
    '100,001 items in the config',
    'limit of 500,000',
    (host) => host.configure({ files: times(100_001, (n) => ({ source: SOURCE, dest: `~/${n}` })) }),
  ],
  [
    'folders that add up to millions of entries',
    'limit of 100,000',
    (host) => {
      for (let n = 0; n < 100; n++) host.write(`many/${n}`, '');
      host.register('for n in {1..50000}; do register many/ "$HOME/$n/"; done');
      host.commit();
    },
  ],
  [
    'a loop of a billion turns',
    'limit of 100,000',
    (host) => host.register('for n in {1..1000000000}; do register a "$HOME/$n"; done'),
  ],
  [
    'loops within loops',
    'limit of',
    (host) => host.register(`${'for n in {1..999}; do '.repeat(4)}register a "$HOME/$n"${'; done'.repeat(4)}`),
  ],
  [
    'a string that doubles',
    'limit of 1,000,000',
    (host) => host.register('x=a; for n in {1..99}; do x=$x$x; done; register a "$HOME/$x"'),
  ],
  [
    'nesting in the script',
    'nesting',
    (host) => host.register(`${'{ '.repeat(50_000)}register a ~/a${'; }'.repeat(50_000)}`),
  ],
  ['nesting in the config', 'nested more than 100', (host) => host.write('driftlock.json', '['.repeat(MIB))],
  [
    'nesting in the config, with keys',
    'nested more than 100',
    (host) => host.write('driftlock.json', '{"a":'.repeat(100_000)),
  ],
];

describe.runIf(process.platform === 'linux')('with little memory', () => {
  it.each(PAST_A_LIMIT)('%s is a finding that says "%s"', (_, says, make) => {
    const host = sampleHost();
    make(host);
    const [program, ...args] = [...CAPPED, process.execPath, CLI, 'doctor'];
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: host.repo,
      env: host.env,
      encoding: 'utf8',
      timeout: 60_000,
    });
    expect({ status, stderr: stderr.slice(0, 500) }).toEqual({ status: 1, stderr: '' });
    expect(stdout).toContain(says);
    expect(stdout.length).toBeLessThan(30_000);
  });
});
