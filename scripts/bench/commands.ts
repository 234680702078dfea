import fs from 'node:fs';
import type { Host } from '../../test/support/host';
import { findProgram } from '../../test/support/programs';
import { addImports, benchHost, chezmoi, driftlock } from './hosts';
import { ratio, type Benchmark, type Contender, type Row } from './measure';

const bareNode = (host: Host): Contender => ({ run: () => host.run(process.execPath, '-e', '0') });
const command = (host: Host, ...args: string[]): Contender => ({ run: () => driftlock(host, ...args) });

function on(size: number, measure: (host: Host) => Iterable<Row>, origin?: 'config'): Benchmark {
  return function* () {
    const host = benchHost(size, origin);
    try {
      yield* measure(host);
    } finally {
      host.dispose();
    }
  };
}

function againstChezmoi(host: Host, map: string): Row {
  const label = `\`deploy\` of 3,000 from empty (${map}), against \`chezmoi apply\``;
  if (findProgram('chezmoi') === undefined) return { label, result: 'not measured', detail: 'chezmoi is not on PATH' };
  const empty = (...directories: string[]): void => {
    // Moved, not deleted: ext4 is slow to reuse inodes that were just freed.
    for (const directory of directories.map((name) => host.path(name))) {
      if (fs.existsSync(directory)) fs.renameSync(directory, fs.mkdtempSync(host.path('~/aside-')));
    }
    fs.mkdirSync(host.path('~/chezmoi'), { recursive: true });
    host.run('sync');
  };
  const ours = {
    ...command(host, 'deploy', '--builtin'),
    prepare: () => empty('~/.agent/scripts', '~/.local/state/driftlock'),
  };
  return ratio(label, 5, ours, {
    run: () => chezmoi(host, 'apply'),
    prepare: () => empty('~/chezmoi', '~/.config/chezmoi'),
  });
}

function* doctorRows(host: Host, sources: string): Iterable<Row> {
  const doctor = command(host, 'doctor');
  const cold = { ...doctor, prepare: () => host.remove('~/.cache') };
  yield ratio(`\`doctor\`, cold, 400 ${sources}, against \`node -e 0\``, 9, cold, bareNode(host));
  yield ratio(`\`doctor\`, nothing changed, 400 ${sources}, against \`node -e 0\``, 21, doctor, bareNode(host));
}

export const commandBenchmarks: Record<string, Benchmark> = {
  small: on(400, function* (host) {
    yield ratio('`status`, 400 entries, against `node -e 0`', 21, command(host, 'status'), bareNode(host));
    yield ratio(
      '`deploy` with nothing to do, 400, against `status`',
      21,
      command(host, 'deploy', '--builtin'),
      command(host, 'status'),
    );
  }),

  doctor: on(400, function* (host) {
    yield* doctorRows(host, 'entries');
    addImports(host, 400);
    yield* doctorRows(host, 'that each load another');
  }),

  large: on(3000, function* (host) {
    yield ratio(
      '`deploy` with nothing to do, 3,000, against `status`',
      9,
      command(host, 'deploy', '--builtin'),
      command(host, 'status'),
    );
    yield againstChezmoi(host, 'register lines');
  }),

  config: on(3000, (host) => [againstChezmoi(host, 'one directory entry')], 'config'),
};
