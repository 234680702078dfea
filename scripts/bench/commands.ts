import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import type { Host } from '../../test/support/host';
import { findProgram } from '../../test/support/programs';
import {
  addImports,
  benchHost,
  changeEverySource,
  chezmoi,
  CLI,
  driftlock,
  mirrorForChezmoi,
  peakMibOf,
} from './hosts';
import { ratio, type Benchmark, type Contender, type Row } from './measure';

const bareNode = (host: Host): Contender => ({ run: () => host.run(process.execPath, '-e', '0') });
const command = (host: Host, ...args: string[]): Contender => ({ run: () => driftlock(host, ...args) });

function on(size: number, measure: (host: Host) => Iterable<Row>, origin?: 'config'): Benchmark {
  return () => {
    const host = benchHost(size, origin);
    // Not sooner: for a minute after a deletion ext4 is slow to make files, and slowest for chezmoi.
    process.once('exit', () => host.dispose());
    return measure(host);
  };
}

function withoutChezmoi(label: string): Row | undefined {
  return findProgram('chezmoi') ? undefined : { label, result: 'not measured', detail: 'chezmoi is not on PATH' };
}

function statusAgainstChezmoi(host: Host, size: string, rounds: number): Row {
  const label = `\`status\`, ${size} entries, against \`chezmoi status\``;
  const unmeasured = withoutChezmoi(label);
  if (unmeasured) return unmeasured;
  mirrorForChezmoi(host);
  return ratio(label, rounds, command(host, 'status'), { run: () => chezmoi(host, 'status') });
}

function allBehind(host: Host): Row {
  const behind = benchHost(3000);
  try {
    changeEverySource(behind, 3000);
    const run = (): void => {
      const { stdout } = spawnSync(process.execPath, [CLI, 'status'], { cwd: behind.repo, env: behind.env });
      if (!stdout.includes(' 3000 behind')) throw new Error('status did not find 3,000 copies behind');
    };
    return ratio('`status`, 3,000, all behind, against all in sync', 11, { run }, command(host, 'status'));
  } finally {
    behind.dispose();
  }
}

function deployAgainstChezmoi(host: Host, map: string): Row {
  const label = `\`deploy\` of 3,000 from empty (${map}), against \`chezmoi apply\``;
  const unmeasured = withoutChezmoi(label);
  if (unmeasured) return unmeasured;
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
  return ratio(label, 11, ours, {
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
  deploy: on(3000, (host) => [deployAgainstChezmoi(host, 'register lines')]),

  config: on(3000, (host) => [deployAgainstChezmoi(host, 'one directory entry')], 'config'),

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
    yield statusAgainstChezmoi(host, '3,000', 21);
    yield allBehind(host);
    yield ratio(
      '`deploy` with nothing to do, 3,000, against `status`',
      15,
      command(host, 'deploy', '--builtin'),
      command(host, 'status'),
    );
  }),

  huge: on(30_000, function* (host) {
    const first = peakMibOf(host, 'status');
    yield statusAgainstChezmoi(host, '30,000', 5);
    const result = `${peakMibOf(host, 'status').toFixed(0)} MiB`;
    yield { label: '`status`, 30,000 entries: peak memory', result, detail: `${first.toFixed(0)} MiB with no cache` };
  }),

  vsix: function* () {
    execFileSync('npm', ['run', '-s', 'package'], { stdio: 'pipe' });
    const result = `${(fs.statSync('driftlock.vsix').size / 1e6).toFixed(2)} MB`;
    yield { label: 'The .vsix', result, detail: 'as `npm run package` makes it' };
  },
};
