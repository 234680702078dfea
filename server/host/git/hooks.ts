import path from 'node:path';
import type { Git } from './git';
import type { Repo } from './repo';

/** Where git looks for this repo's hooks. */
export async function hooksDirectory(git: Git, repo: Repo): Promise<string> {
  // The last value is our own, which keeps hooks from running, so `rev-parse --git-path` can't be asked.
  const configured = (await git.fields(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'])).at(-2);
  return configured === undefined ? path.join(repo.commonDirectory, 'hooks') : path.resolve(repo.root, configured);
}
