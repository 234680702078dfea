import { getSystemErrorName } from 'node:util';
import { messageOf } from '../../base/words';
import type { Environment } from '../machine';
import { startFailure, type RunResult } from '../process/run';

export class GitError extends Error {}

const NO_BYTES = Buffer.alloc(0);

// The repo's own configuration is writable by the agent that it governs, so it must not make git run or fetch anything.
const READ_ONLY_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
};
const READ_ONLY_CONFIG = ['core.fsmonitor=false', 'core.hooksPath=/dev/null'];

/** Git sets these for its hooks; they would point us at another repo or index. */
const REPO_SELECTORS = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|(GLOB|NOGLOB|ICASE)_PATHSPECS)$/;

export function readOnlyEnvironment(inherited: Environment): Environment {
  const kept = Object.entries(inherited).filter(([name]) => !REPO_SELECTORS.test(name));
  // If git flushed each line, a few hundred small writes would fill the pipe, and git would stall while we are busy.
  return { ...Object.fromEntries(kept), ...READ_ONLY_ENVIRONMENT, GIT_FLUSH: '0' };
}

/** Read-only git in one directory. */
export class Git {
  readonly env: Environment;

  constructor(
    readonly directory: string,
    private readonly inherited: Environment,
  ) {
    this.env = readOnlyEnvironment(inherited);
  }

  /** The same git, but allowed to fetch what a partial clone lacks. Only a command that the user ran may use it. */
  fetching(): Git {
    const { GIT_NO_LAZY_FETCH, GIT_ALLOW_PROTOCOL = 'file:git:http:https:ssh' } = this.inherited;
    const git = new Git(this.directory, this.inherited);
    Object.assign(git.env, { GIT_NO_LAZY_FETCH, GIT_ALLOW_PROTOCOL, GIT_TERMINAL_PROMPT: '0' });
    return git;
  }

  /** Never rejects: the caller decides what an exit code means. */
  async try(args: readonly string[], input = ''): Promise<RunResult> {
    // It is loaded on first use, since a `status` that finds all in sync runs no git.
    const { simpleGit } = await import('simple-git');
    const outputs: Promise<Buffer>[] = [];
    return new Promise((resolve) => {
      simpleGit({
        baseDir: '/',
        config: READ_ONLY_CONFIG,
        // simple-git guards against settings from strangers. Ours are fixed, and the environment is the user's own.
        allowConfig: ['*'],
        allowEnvironment: Object.keys(this.env),
        // These allow GIT_CONFIG_PARAMETERS, and `-C`, with which git itself says why it can't enter a directory.
        unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeConfigPaths: true },
        // Its own output can be cut short once git exits, and `onExit: false` leaks a promise on each call. So it only
        // gives the exit code, and we read the streams to their end.
        completion: { onExit: true },
        // An empty string would leave git's input open, where an empty buffer closes it.
        input: () => Buffer.from(input),
        // Only this callback sees the exit code. It drops simple-git's copy of the output, so that it is never decoded.
        errors: (_, { exitCode, stdOut }) => {
          stdOut.length = 0;
          resolve(Promise.all(outputs).then(([stdout, stderr]) => resultOf(exitCode, stdout, stderr)));
          return undefined;
        },
      })
        .env(this.env)
        .outputHandler((_, stdout, stderr) => {
          outputs.push(bytesOf(stdout), bytesOf(stderr));
          // simple-git waits 50 ms after a command that printed nothing. An empty chunk counts as output.
          process.nextTick(() => stdout.emit('data', NO_BYTES));
        })
        .raw(['-C', this.directory, ...args])
        .catch((error: unknown) => resolve(noAnswer(`git could not start: ${messageOf(error)}`)));
    });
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

function bytesOf(stream: NodeJS.ReadableStream): Promise<Buffer> {
  const chunks: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => chunks.push(chunk));
  return new Promise((resolve) => stream.once('close', () => resolve(Buffer.concat(chunks))));
}

/** Node gives no exit code after a signal, and a negative error number where the program could not start. */
function resultOf(exitCode: number | null, stdout: Buffer = NO_BYTES, stderr: Buffer = NO_BYTES): RunResult {
  if (exitCode === null) return noAnswer('git was ended by a signal');
  if (exitCode < 0) return noAnswer(startFailure('git', { code: getSystemErrorName(exitCode), errno: exitCode }));
  return { exitCode, stdout, stderr: stderr.toString().trim() };
}

function noAnswer(cause: string): RunResult {
  return { exitCode: undefined, stdout: NO_BYTES, stderr: cause };
}

/** Whether git failed because a partial clone lacks an object, which it was not allowed to fetch. */
export function isMissingObject({ stderr }: RunResult): boolean {
  return /promisor remote|lazy fetching disabled|transport '.*' not allowed/.test(stderr);
}

/** Git's own words, remedy included, on one line. */
export function failureOf({ stderr, exitCode }: RunResult): GitError {
  return new GitError(stderr.replace(/^(fatal|error): /, '').replace(/\s*\n\s*/g, ' ') || `git exited ${exitCode}`);
}
