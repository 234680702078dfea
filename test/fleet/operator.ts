import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { CLI, sampleHost, Scenario } from '../support/scenario';
import { SshClient } from './sshd';

/** Someone with a clone of the sample repo and SSH access to its hosts, for the length of one test. */
export class Operator {
  readonly local = sampleHost();
  readonly ssh = new SshClient(this.local);

  constructor() {
    onTestFinished(() => this.ssh.stop());
  }

  /** A healthy host on the operator's commit. */
  async addHost(name: string, ...sshdSettings: string[]) {
    const host = new Scenario();
    host.git('pull', '-q', this.local.repo, 'main');
    host.runScript();
    return Object.assign(host, { port: await this.ssh.serve(name, host, ...sshdSettings) });
  }

  start(command: string, ...args: string[]) {
    const { repo: cwd, env } = this.local;
    const child = spawn(process.execPath, [CLI, 'fleet', command, '-F', this.ssh.config, ...args], { cwd, env });
    const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    return { child, result: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
  }

  fleet(command: string, ...args: string[]) {
    return this.start(command, ...args).result;
  }

  /** The document, with the exit code and each host's verdict as "name state cause…". */
  async json(command: string, ...args: string[]) {
    const { status, stdout } = await this.fleet(command, '--format', 'json', ...args);
    const document = JSON.parse(stdout);
    const verdicts = document.hosts.map(({ host, state, causes }) =>
      [host, state, ...causes.map(({ kind }) => kind)].join(' '),
    );
    return { ...document, status, verdicts };
  }
}

/** The processes whose command line names a scratch path. */
export function processesNaming(file: string): string[] {
  return spawnSync('pgrep', ['-f', file], { encoding: 'utf8' }).stdout.split('\n').filter(Boolean);
}
