import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LOCK_HELPER, updateScript } from './update-script';

export const SCRIPT = 'ops/update.sh';

const SOURCES: Record<string, string> = {
  'ops/heartbeat.py':
    '#!/usr/bin/env python3\n"""Print a liveness line."""\nimport paths\n\nprint("alive", paths.STATE)\n',
  'ops/paths.py': 'from pathlib import Path\n\nSTATE = Path.home() / ".agent" / "state"\n',
  'ops/disk-check.sh': '#!/usr/bin/env bash\nset -euo pipefail\ndf -P "${1:-/}" | tail -n 1\n',
  'ops/hooks/pre-commit': '#!/bin/sh\ngit diff --cached --check\n',
  'ops/schema.sql': 'create table task (id integer primary key);\n',
  'ops/dashboard.py': 'print("dashboard")\n',
  'plugins/guard/__init__.py': 'def allow(tool):\n    return tool != "raw_write"\n',
  'plugins/guard/plugin.yaml': 'name: guard\n',
  '.gitignore': '.env\n',
};

export const REGISTER_LINES = [
  'register "ops/heartbeat.py"      "${AGENT_HOME}/scripts/heartbeat.py"',
  'register "ops/paths.py"          "${AGENT_HOME}/scripts/paths.py"',
  'register "ops/disk-check.sh"     "${AGENT_HOME}/scripts/disk-check.sh"',
  'register "ops/hooks/pre-commit"  "${AGENT_HOME}/hooks/pre-commit"',
  'register "ops/schema.sql"        "${AGENT_HOME}/db/schema.sql"',
  'register_orch "ops/dashboard.py" "${AGENT_HOME}/scripts/dashboard.py"',
];

/** A scratch HOME with a git repo in it. Relative paths are the repo's; `~/` is the scratch HOME. */
export class Host {
  readonly home: string;
  readonly repo: string;
  readonly env: Record<string, string>;

  constructor(
    readonly directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'driftlock-'))),
    gitInitOptions: string[] = [],
  ) {
    this.home = path.join(directory, 'home');
    this.repo = path.join(this.home, 'agent-ops');
    this.env = { PATH: process.env.PATH ?? '', HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' };
    // Keeps the machine's /etc/hermes out of every test.
    this.env.HERMES_MANAGED_DIR = path.join(directory, 'managed');
    fs.mkdirSync(this.repo, { recursive: true });
    this.git('init', '-qb', 'main', ...gitInitOptions);
    fs.appendFileSync(this.path('.git/config'), '[user]\nname = Demo\nemail = demo@example.com\n[gc]\nauto = 0\n');
  }

  path(file: string): string {
    return file.startsWith('~/') ? path.join(this.home, file.slice(2)) : path.resolve(this.repo, file);
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  write(file: string, content: string | Buffer, mode?: number): void {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
    if (mode !== undefined) fs.chmodSync(this.path(file), mode);
  }

  append(file: string, text: string): void {
    fs.appendFileSync(this.path(file), text);
  }

  edit(file: string, change: (text: string) => string): void {
    this.write(file, change(this.read(file)));
  }

  remove(file: string): void {
    fs.rmSync(this.path(file), { recursive: true, force: true });
  }

  /** Replaces whatever is at `file` with a symbolic link. */
  link(file: string, target: string): void {
    this.remove(file);
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.symlinkSync(this.path(target), this.path(file));
  }

  run(command: string, ...args: string[]): string {
    return execFileSync(command, args, { cwd: this.repo, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  git(...args: string[]): string {
    return this.run('git', ...args);
  }

  commit(message = 'Change'): void {
    this.git('add', '-A');
    this.git('commit', '-qm', message, '--allow-empty');
  }

  /** Adds lines below the script's last `register` line. */
  register(...lines: string[]): void {
    this.edit(SCRIPT, (text) => text.replace('\n\nstamped()', () => `\n${lines.join('\n')}\n\nstamped()`));
  }

  configure(config: object): void {
    this.write('driftlock.json', JSON.stringify(config, null, 2));
  }

  runScript(): void {
    this.run('bash', SCRIPT);
  }

  /** Makes this a healthy host, deployed by its own script. With `helper`, installing it and locking is left to the caller. */
  deploySample({ helper = false } = {}): this {
    for (const [file, text] of Object.entries(SOURCES)) this.write(file, text, text.startsWith('#!') ? 0o755 : 0o644);
    if (helper) this.write('ops/agent-lock', LOCK_HELPER, 0o755);
    this.write(SCRIPT, updateScript(REGISTER_LINES), 0o755);
    this.commit('Add the operations scripts');
    this.runScript();
    return this;
  }

  dispose(): void {
    fs.rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
