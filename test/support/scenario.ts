import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Doctor } from '../../server/engine/doctor';
import { currentMachine } from '../../server/host/machine';
import { Host } from './host';

export const CLI = path.resolve('dist/cli.js');

/** The sample host's plainest entry. */
export const SOURCE = 'ops/heartbeat.py';
export const COPY = '~/.agent/scripts/heartbeat.py';

/** A host that lasts for one test, with the product at hand: the engine in this process, or the built CLI. */
export class Scenario extends Host {
  constructor(...args: ConstructorParameters<typeof Host>) {
    super(...args);
    onTestFinished(() => {
      if (process.getuid?.() === 0) spawnSync('chattr', ['-R', '-f', '-i', this.directory]);
      this.dispose();
    });
  }

  get machine() {
    return currentMachine(this.env);
  }

  async findings() {
    return (await new Doctor(this.repo, this.machine).examine())?.findings ?? [];
  }

  /** Each finding as "severity rule". */
  async verdicts() {
    return (await this.findings()).map(({ severity, rule }) => `${severity} ${rule}`);
  }

  /** The one finding that there is. */
  async finding() {
    const [only, ...others] = await this.findings();
    if (!only || others.length > 0) throw new Error(`expected one finding, got: ${(await this.verdicts()).join(', ')}`);
    return { ...only, line: (only.at.range?.start.line ?? 0) + 1, file: only.at.file };
  }

  cli(...args: string[]) {
    const options = { cwd: this.repo, env: this.env, encoding: 'utf8', maxBuffer: 1 << 28 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
    return { status, stdout, stderr };
  }

  json(...args: string[]) {
    return JSON.parse(this.cli(...args, '--format', 'json').stdout);
  }

  stateOf(dest: string) {
    return this.json('status').entries.find((entry) => entry.dest === this.path(dest))?.state;
  }

  modeOf(file: string) {
    return (fs.lstatSync(this.path(file)).mode & 0o777).toString(8);
  }

  exists(file: string) {
    return fs.lstatSync(this.path(file), { throwIfNoEntry: false }) !== undefined;
  }

  /** The 1-based line of a file on which some text stands. */
  lineOf(file: string, text: string) {
    return (
      this.read(file)
        .split('\n')
        .findLastIndex((line) => line.includes(text)) + 1
    );
  }

  commitChange(source = SOURCE, line = '# changed\n') {
    this.append(source, line);
    this.commit();
  }

  /** Whether any backup holds this text. */
  hasBackupWith(text: string) {
    return (
      spawnSync('grep', ['-rqF', '--exclude=*.json', '--', text, this.path('~/.local/state/driftlock/runs')]).status ===
      0
    );
  }
}

export function sampleHost(options?: { helper?: boolean }) {
  return new Scenario().deploySample(options);
}

/** Back on main, with no state files, so only the branch tells where a copy came from. */
export function hostDeployedFromBranch(branch: string) {
  const host = sampleHost();
  host.git('checkout', '-qb', branch);
  host.commitChange();
  host.runScript();
  host.remove('~/.agent/state');
  host.git('checkout', '-q', 'main');
  return host;
}

/** A repo with no script: `files` are committed with a driftlock.json. Nothing is deployed yet. */
export function configuredHost(config: object, files: Record<string, string | Buffer>) {
  const host = new Scenario();
  for (const [file, text] of Object.entries(files)) host.write(file, text, text.includes('#!') ? 0o755 : 0o644);
  host.configure(config);
  host.commit();
  return host;
}
