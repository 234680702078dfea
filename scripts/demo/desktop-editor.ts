import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Host } from '../../test/support/host';
import { findProgram } from '../../test/support/programs';

/** Variables that would lead the editor or the demo's script back to the real home, or to a running editor. */
const LEAVES_THE_DEMO = /^(VSCODE_|ELECTRON_|GIT_|XDG_\w+_HOME$|AGENT_HOME$|HERMES_HOME$)/;

export function findDesktopEditor(): string | undefined {
  return ['code', 'code-insiders', 'codium']
    .flatMap((name) => findProgram(name) ?? [])
    .find((program) => !opensElsewhere(program));
}

/** In a remote terminal and in WSL, `code` asks another process to open the folder, and that one has the real HOME. */
function opensElsewhere(program: string): boolean {
  const file = fs.realpathSync(program);
  return file.includes('/remote-cli/') || (process.env.WSL_DISTRO_NAME !== undefined && file.startsWith('/mnt/'));
}

/** With its own user data, the editor is a new process, so the scratch HOME applies. */
export function editorArguments(host: Host, extensionDirectory: string): string[] {
  return [
    `--user-data-dir=${path.join(host.directory, 'vscode')}`,
    `--extensions-dir=${path.join(host.directory, 'extensions')}`,
    `--extensionDevelopmentPath=${extensionDirectory}`,
    '--disable-workspace-trust',
    '--skip-welcome',
    '--use-inmemory-secretstorage',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    host.repo,
    host.path('ops/heartbeat.py'),
  ];
}

export function editorEnvironment(host: Host): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).map(
    ([name, value]) => [name, LEAVES_THE_DEMO.test(name) ? undefined : value] as const,
  );
  // X11 looks for its cookie in HOME unless told otherwise.
  return { XAUTHORITY: path.join(os.homedir(), '.Xauthority'), ...Object.fromEntries(inherited), ...host.env };
}
