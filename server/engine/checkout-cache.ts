/**
 * Spares a command that only looks its three git processes. Git's answers are used again only while each file that they
 * came from holds the same bytes. As with the cached map, nothing is changed on their word.
 */
import { createHash } from 'node:crypto';
import type { Checkout } from '../drift/model';
import { readCache, writeCache } from '../host/cache-file';
import type { Disk } from '../host/disk';
import { attempt, lstat, readBytes, realPath } from '../host/files';
import { Git } from '../host/git/git';
import type { TreeItem } from '../host/git/objects';
import { branchIn, filesOfRef, type Repo } from '../host/git/repo';
import type { Machine } from '../host/machine';
import { TrackedFiles } from '../map/tracked-files';
import { cacheNameOf } from './cache-name';

interface Cached {
  digest: string;
  repo: Repo;
  /** HEAD's files, and what each is. */
  paths: string[];
  items: TreeItem[];
  /** In the index alone. */
  staged: string[];
}

/** Only for the top of an ordinary checkout, where git's own files are known without asking it. */
export class CheckoutCache {
  private readonly root: string | undefined;
  /** Taken before git is asked. */
  private readonly digest: string | undefined;

  constructor(
    directory: string,
    private readonly machine: Machine,
  ) {
    this.root = attempt(() => realPath(directory)).value;
    this.digest = this.currentDigest();
  }

  load(disk: Disk): Checkout | undefined {
    const cached = this.digest === undefined ? undefined : (readCache(this.machine, this.name) as Cached | undefined);
    if (!cached || cached.digest !== this.digest) return undefined;
    const { repo, paths, items, staged } = cached;
    const tree = new Map<string, TreeItem>();
    paths.forEach((file, index) => tree.set(file, items[index] as TreeItem));
    const tracked = new TrackedFiles(paths.concat(staged));
    return { repo, tree, tracked, disk, git: new Git(repo.root, this.machine.env) };
  }

  save({ repo, tree, tracked }: Checkout): void {
    const { root, digest } = this;
    const isOrdinary = repo.root === root && repo.commonDirectory === `${root}/.git` && repo.head !== undefined;
    if (digest === undefined || !isOrdinary || digest !== this.currentDigest()) return;
    const staged = tracked.all.filter((file) => !tree.has(file));
    const cached: Cached = { digest, repo, paths: [...tree.keys()], items: [...tree.values()], staged };
    writeCache(this.machine, this.name, cached);
  }

  private get name(): string {
    return cacheNameOf('checkout', this.root ?? '');
  }

  private currentDigest(): string | undefined {
    const { root } = this;
    return root === undefined ? undefined : attempt(() => digestOfGitFiles(root, this.machine)).value;
  }
}

function digestOfGitFiles(root: string, { env }: Machine): string | undefined {
  const gitDirectory = `${root}/.git`;
  const { kind, owner } = lstat(gitDirectory);
  if (kind !== 'directory') return undefined;
  const branch = branchIn(readBytes(`${gitDirectory}/HEAD`).toString());
  const files = [
    ...filesOfRef({ gitDirectory, commonDirectory: gitDirectory }, branch),
    ...['index', 'config', 'config.worktree', 'commondir'].map((name) => `${gitDirectory}/${name}`),
  ];
  const settings = Object.entries(env).filter(([name]) => name.startsWith('GIT_'));
  const digest = createHash('sha256').update(JSON.stringify([owner, lstat(root).owner, settings]));
  for (const file of files) {
    const bytes = lstat(file).kind === 'absent' ? undefined : readBytes(file);
    // A branch may name another in turn, which this does not follow.
    if (file !== `${gitDirectory}/HEAD` && bytes?.toString('latin1', 0, 4) === 'ref:') return undefined;
    digest.update(`${bytes?.length ?? 'absent'}\0`).update(bytes ?? '');
  }
  return digest.digest('hex');
}
