import fs from 'node:fs';
import { AGENT, SudoHost } from '../support/sudo-host';
import { LOCK_HELPER } from '../support/update-script';

export const HELPER = '/usr/local/sbin/agent-lock';
export const LOG = '/var/log/agent-lock.log';
export const OUT = '~/generated';

export const GUARD = 'guard/guard.py';
export const GUARD_COPY = '~/.agent/guard/guard.py';

export const CONFIG = {
  files: [
    { source: 'guard/', dest: '~/.agent/guard/', lock: true },
    { source: 'tool.sh', dest: '~/.agent/tool.sh' },
  ],
  helper: { path: HELPER },
};

/** An ordinary user's repo with only a driftlock.json. Nothing is generated or deployed yet. */
export async function bareHost(config: object = {}) {
  const host = await SudoHost.start();
  host.write(GUARD, 'ALLOW = False\n');
  host.write('tool.sh', '#!/bin/sh\necho tool\n', 0o755);
  host.configure({ ...CONFIG, ...config });
  host.commit();
  return host;
}

/** What an operator does with `helper generate`. Gives the result of install.sh. */
export function generateAndInstall(host: SudoHost, ...options: string[]) {
  host.run(...host.driftlock, 'helper', 'generate', '--out', host.path(OUT), ...options);
  host.grant(host.read(`${OUT}/sudoers`));
  return host.asRoot(host.path(`${OUT}/install.sh`));
}

/** Deployed, and locked by a helper of ours. */
export async function lockedHost(config: object = {}, ...options: string[]) {
  const host = await bareHost(config);
  generateAndInstall(host, ...options);
  host.run(...host.driftlock, 'deploy');
  return host;
}

export function commitHelper(host: SudoHost, source = 'ops/agent-lock') {
  host.write(source, host.read(`${OUT}/agent-lock`), 0o755);
  host.commit();
}

export const PLUGIN = 'plugins/guard/__init__.py';
export const PLUGIN_COPY = '~/.hermes/plugins/guard/__init__.py';

/** The sample host, deployed by its own script and locked by its own helper. */
export async function thirdPartyHost() {
  const host = await SudoHost.start();
  host.install(HELPER, LOCK_HELPER);
  host.grant(`${AGENT} ALL=(root) NOPASSWD: ${HELPER}\n`);
  return host.deploySample({ helper: true });
}

/** Commits and installs another version of the third party's helper. */
export function changeHelper(host: SudoHost, change: (text: string) => string) {
  host.edit('ops/agent-lock', change);
  host.commit();
  host.install(HELPER, host.read('ops/agent-lock'));
}

export function sudoHelper(host: SudoHost, ...args: string[]) {
  return host.asAgent('sudo', '-n', HELPER, ...args);
}

export function logLines(host: SudoHost) {
  return fs.readFileSync(host.inside(LOG), 'utf8').trimEnd().split('\n');
}
