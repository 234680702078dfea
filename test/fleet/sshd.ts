import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import type { Host } from '../support/host';
import { stop } from '../support/processes';
import { findProgram } from '../support/programs';
import { CLI } from '../support/scenario';

export const LAUNCHER = '~/.local/bin/driftlock';
export const RUN_CLI = `exec '${process.execPath}' '${CLI}' "$@"`;
export const USER = os.userInfo().username;

/** A loopback port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Gives the public half. */
export function makeKey(host: Host, file: string): string {
  fs.mkdirSync(path.dirname(host.path(file)), { recursive: true });
  host.run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', host.path(file));
  return host.read(`${file}.pub`);
}

/** An operator's scratch SSH set-up, and the real sshd on loopback of each host that they can log in to. */
export class SshClient {
  readonly config: string;
  readonly publicKey: string;
  private readonly servers: ChildProcess[] = [];

  constructor(private readonly operator: Host) {
    this.config = operator.path('~/.ssh/config');
    this.publicKey = makeKey(operator, '~/.ssh/key');
    operator.write('~/.ssh/known_hosts', '');
    const lines = [
      'HostName 127.0.0.1',
      `UserKnownHostsFile ${operator.path('~/.ssh/known_hosts')}`,
      'GlobalKnownHostsFile /dev/null',
      'IdentityAgent none',
      `IdentityFile ${operator.path('~/.ssh/key')}`,
      'KexAlgorithms curve25519-sha256',
    ];
    operator.write(this.config, `Host *\n${lines.join('\n')}\n`);
  }

  /** Puts a block before the others, since the first value counts. */
  alias(name: string, ...lines: string[]): void {
    this.operator.edit(this.config, (text) => `Host ${name}\n${lines.join('\n')}\n${text}`);
  }

  /** Serves `host`, with the CLI where its launcher goes, which is not on its PATH. Gives the port. */
  async serve(name: string, host: Host, ...settings: string[]): Promise<number> {
    const port = await freePort();
    this.operator.append('~/.ssh/known_hosts', `[127.0.0.1]:${port} ${makeKey(host, '~/.sshd/key')}`);
    this.alias(name, `Port ${port}`);
    host.write('~/.sshd/authorized_keys', this.publicKey);
    host.write(LAUNCHER, `#!/bin/sh\n${RUN_CLI}\n`, 0o755);
    const env = Object.entries({ ...host.env, PATH: '/usr/bin:/bin' }).map(([key, value]) => `"${key}=${value}"`);
    const lines = [
      ...settings,
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${host.path('~/.sshd/key')}`,
      `AuthorizedKeysFile ${host.path('~/.sshd/authorized_keys')}`,
      `SetEnv ${env.join(' ')}`,
      'PidFile none',
      'StrictModes no',
      'PermitUserRC no',
    ];
    host.write('~/.sshd/config', `${lines.join('\n')}\n`);
    // As root, sshd wants the directory that its service would make.
    if (process.getuid?.() === 0 && process.platform === 'linux') fs.mkdirSync('/run/sshd', { recursive: true });

    const server = spawn(findProgram('sshd')!, ['-D', '-e', '-f', host.path('~/.sshd/config')], { env: host.env });
    this.servers.push(server);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      server.stderr.on('data', (chunk) => (log += chunk).includes('Server listening') && resolve());
      server.on('close', () => reject(new Error(`sshd ended: ${log}`)));
    });
    return port;
  }

  async stop(): Promise<void> {
    await Promise.all(this.servers.map(stop));
  }
}
