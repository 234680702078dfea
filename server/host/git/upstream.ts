import type { Git } from './git';

export interface Upstream {
  /** `refs/remotes/origin/main` */
  ref: string;
  /** `origin/main` */
  name: string;
  behind: number;
}

/** The current branch against its upstream as last fetched. */
export async function readUpstream(git: Git): Promise<Upstream | undefined> {
  const format = '%(if)%(HEAD)%(then)%(upstream) %(upstream:short) %(upstream:track)%(end)';
  const current = (await git.text(['for-each-ref', `--format=${format}`, 'refs/heads'])).trim();
  const [ref, name] = current.split(' ');
  return ref && name ? { ref, name, behind: Number(/behind (\d+)\]$/.exec(current)?.[1] ?? 0) } : undefined;
}
