import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findProgram } from './programs';

// Pinned: the editor tests lean on VS Code's markup and automation hooks.
const VERSION = '4.114.0';

const CACHE = process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache');
const CACHED_PREFIX = path.join(CACHE, 'driftlock', `code-server-${VERSION}`);
const GIVEN_PREFIX = process.env.DRIFTLOCK_CODE_SERVER;

export interface CodeServerProgram {
  /** Its own Node: with an older one from PATH the extension host fails silently. */
  node: string;
  entry: string;
}

export function canProvideCodeServer(): boolean {
  return (
    GIVEN_PREFIX !== undefined || programIn(CACHED_PREFIX) !== undefined || findProgram('micromamba') !== undefined
  );
}

/** Finds code-server, installing it from conda-forge on first use. */
export function provideCodeServer(): CodeServerProgram {
  const prefix = GIVEN_PREFIX ?? CACHED_PREFIX;
  if (GIVEN_PREFIX === undefined && programIn(prefix) === undefined) install(prefix);
  const program = programIn(prefix);
  if (program === undefined) throw new Error(`${prefix} is not a conda prefix that holds code-server`);
  return program;
}

function programIn(prefix: string): CodeServerProgram | undefined {
  const node = path.resolve(prefix, 'bin/node');
  const entry = path.resolve(prefix, 'share/code-server/out/node/entry.js');
  return fs.existsSync(node) && fs.existsSync(entry) ? { node, entry } : undefined;
}

/** Installs beside the prefix and renames, so that neither a parallel suite nor a later run meets half an install. */
function install(prefix: string): void {
  const staging = `${prefix}.${process.pid}`;
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  try {
    execFileSync('micromamba', ['create', '-qy', '--prefix', staging, ...channel, `code-server=${VERSION}`], {
      stdio: ['ignore', 'inherit', 'inherit'],
    });
    if (!fs.existsSync(prefix)) fs.renameSync(staging, prefix);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}
