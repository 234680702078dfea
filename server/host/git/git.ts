import type { Environment } from '../machine';
import { run, type RunResult } from '../run';

export class GitError extends Error {}

// The repo's own configuration is writable by the agent that it governs, so it must not make git run or fetch anything.
const READ_ONLY_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
};
const READ_ONLY_OPTIONS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

/** Git sets these for its hooks; they would point us at another repo or index. */
const REPO_SELECTORS = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|(GLOB|NOGLOB|ICASE)_PATHSPECS)$/;

/**
 * Read-only git in one directory. It spawns git itself because simple-git waits 50 ms after any command that prints
 * nothing, which is half of the time that a diagnostic may take.
 */
export class Git {
  readonly env: Environment;

  constructor(
    readonly directory: string,
    inherited: Environment,
  ) {
    const kept = Object.entries(inherited).filter(([name]) => !REPO_SELECTORS.test(name));
    // Line by line, git fills the pipe with a few hundred small writes, and stalls while we are busy.
    this.env = { ...Object.fromEntries(kept), ...READ_ONLY_ENVIRONMENT, GIT_FLUSH: '0' };
  }

  try(args: readonly string[], input?: string): Promise<RunResult> {
    return run(['git', '-C', this.directory, ...READ_ONLY_OPTIONS, ...args], { cwd: '/', env: this.env, input });
  }

  async bytes(args: readonly string[], input?: string): Promise<Buffer> {
    const result = await this.try(args, input);
    if (result.exitCode !== 0) throw failureOf(result);
    return result.stdout;
  }

  async text(args: readonly string[], input?: string): Promise<string> {
    return (await this.bytes(args, input)).toString();
  }

  /** The output of a command run with `-z`. */
  async fields(args: readonly string[], input?: string): Promise<string[]> {
    return (await this.text(args, input)).split('\0').slice(0, -1);
  }
}

/** Git's own words, remedy included, on one line. */
export function failureOf({ stderr, exitCode }: RunResult): GitError {
  return new GitError(stderr.replace(/^(fatal|error): /, '').replace(/\s*\n\s*/g, ' ') || `git exited ${exitCode}`);
}
