/** Tells whether something was deployed from this repo, although the repo may have been moved or cloned again since. */
import { createHash } from 'node:crypto';
import path from 'node:path';
import { unique } from '../../base/collections';
import { attempt, lstat, realPath } from '../fs/files';
import { Git } from './git';
import { firstCommits } from './repo';

/** What a row of the record, a run or a line of the log says of the repo that wrote it. Older ones lack some fields. */
export interface RepoStamp {
  /** The checkout's root at the time. */
  repo?: string;
  repoId?: string;
  commit?: string;
}

const MAX_CLONE_DEPTH = 5;
const LOCAL_ID = /^local:([^:]*):(.*)$/s;

/**
 * An id that all clones of a repo share, shallow ones too. It is `remote:HASH` of the URL that they come from, or
 * `local:FIRST_COMMIT:PATH` of the checkout that they come from if that has no origin. A first commit alone would not
 * do: a shallow clone lacks it, and two repos that started from one template share it.
 */
export async function readRepoId(git: Git, root: string, depth = 0): Promise<string> {
  const url = (await git.try(['config', '--get', 'remote.origin.url'])).stdout.toString().trim();
  if (url === '') return `local:${(await firstCommits(git)).sort()[0] ?? ''}:${root}`;
  const isPath = url.startsWith('file://') || !/^[^/]*:/.test(url);
  if (!isPath) return remoteId(hostAndPathOf(url));
  const written = path.resolve(root, url.replace(/^file:\/\//, '').replace(/\/\.git\/*$/, ''));
  const origin = attempt(() => realPath(written)).value ?? written;
  return isCheckout(origin) && depth < MAX_CLONE_DEPTH
    ? readRepoId(new Git(origin, git.env), origin, depth + 1)
    : remoteId(origin.replace(/\.git$/, ''));
}

/** The HTTPS and SSH spellings of one repo give the same text. */
function hostAndPathOf(url: string): string {
  return url
    .replace(/^[\w+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d*)?/, '$1')
    .replace(/^(?:[^/]*@)?([^/:]*):\/?/, '$1/')
    .replace(/(\.git)?\/*$/, '')
    .toLowerCase();
}

/** It is hashed because a URL may hold a token. */
function remoteId(address: string): string {
  return `remote:${createHash('sha256').update(address).digest('hex').slice(0, 16)}`;
}

/** The answer that needs no git. Without ids, only the paths can be compared. */
export function isSameRepo(a: RepoStamp, b: RepoStamp): boolean {
  if (a.repoId === undefined || b.repoId === undefined) return a.repo === b.repo;
  if (a.repoId === b.repoId) return true;
  const [, firstOfA, pathOfA = ''] = LOCAL_ID.exec(a.repoId) ?? [];
  const [, firstOfB, pathOfB = ''] = LOCAL_ID.exec(b.repoId) ?? [];
  // A repo with no origin has been moved if it keeps its first commit, and one of the two checkouts is gone.
  return firstOfA !== undefined && firstOfA === firstOfB && !(isCheckout(pathOfA) && isCheckout(pathOfB));
}

/**
 * Gives a test for these stamps. One is ours if it has our id, or else names a commit that this clone has. A caller that
 * keeps the result of `readKnownCommits` can pass it.
 */
export async function ownStampTest(
  git: Git,
  root: string,
  stamps: readonly RepoStamp[],
  knownCommits = readKnownCommits(git, stamps),
): Promise<(stamp: RepoStamp) => boolean> {
  const known = await knownCommits;
  const hasCommit = ({ commit = '' }: RepoStamp): boolean => known.has(commit);
  if (stamps.every((stamp) => stamp.repo === root && hasCommit(stamp))) return () => true;

  const own = { repo: root, repoId: await readRepoId(git, root) };
  // A fork has our commits, but another origin and a checkout of its own.
  const isFork = ({ repo = root, repoId }: RepoStamp): boolean =>
    [repoId, own.repoId].every((id) => id?.startsWith('remote:')) && repo !== root && isCheckout(repo);
  return (stamp) => isSameRepo(stamp, own) || (hasCommit(stamp) && !isFork(stamp));
}

/** Those of the stamps' commits that this clone has. */
export async function readKnownCommits(git: Git, stamps: readonly RepoStamp[]): Promise<ReadonlySet<string>> {
  const commits = unique(stamps.map(({ commit = '' }) => commit));
  const lines = commits.filter((commit) => /^[\da-f]{40,64}$/.test(commit)).map((commit) => `${commit}\n`);
  if (lines.length === 0) return new Set();
  // `--missing` keeps a partial clone from trying to fetch a commit that it lacks.
  const options = ['--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin'];
  return new Set((await git.text(['rev-list', ...options], lines.join(''))).split('\n').filter(Boolean));
}

export function isCheckout(directory: string): boolean {
  return lstat(`${directory}/.git`).kind !== 'absent';
}
