import { simpleGit } from 'simple-git';
import { READ_ONLY_ENVIRONMENT, type Git } from './git';

export interface Upstream {
  /** `refs/remotes/origin/main` */
  ref: string;
  /** `origin/main` */
  name: string;
  behind: number;
}

// simple-git refuses variables such as EDITOR, so it gets only those that locate git and its configuration.
const NEEDED = /^(PATH|HOME|XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_(NOSYSTEM|GLOBAL|SYSTEM))$/;

/** The current branch against its upstream as last fetched. */
export async function readUpstream({ directory, env: inherited }: Git): Promise<Upstream | undefined> {
  const kept = Object.entries(inherited).filter(([name]) => NEEDED.test(name));
  const env = { ...Object.fromEntries(kept), ...READ_ONLY_ENVIRONMENT };
  const git = simpleGit({ baseDir: directory, allowEnvironment: Object.keys(env), completion: { onExit: false } });
  const format = '%(if)%(HEAD)%(then)%(upstream) %(upstream:short) %(upstream:track)%(end)';
  const current = (await git.env(env).raw('for-each-ref', `--format=${format}`, 'refs/heads')).trim();
  const [ref, name] = current.split(' ');
  return ref && name ? { ref, name, behind: Number(/behind (\d+)\]$/.exec(current)?.[1] ?? 0) } : undefined;
}
