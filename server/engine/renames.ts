import type { Checkout } from '../drift/model';
import { readRenames, readStagedRenames } from '../host/git/history';

const MAX_HOPS = 5;

/** Where each missing source is now, following one rename after another. */
export async function followRenames(
  { git, repo, disk }: Checkout,
  missing: readonly string[],
): Promise<(string | undefined)[]> {
  if (repo.head === undefined) return missing.map(() => undefined);
  const exists = (source: string): boolean => disk.stat(`${repo.root}/${source}`).kind === 'file';
  const staged = await readStagedRenames(git, repo.head);
  let current: (string | undefined)[] = missing.map((source) => (/^(\/|\.\.|$)/.test(source) ? undefined : source));
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const lost = current.filter((source) => source !== undefined).filter((source) => !exists(source));
    if (lost.length === 0) return current;
    const renames = [...staged, ...(await readRenames(git, repo.head, lost))];
    current = current.map((source) =>
      source === undefined || exists(source) ? source : renames.find(({ from }) => from === source)?.to,
    );
  }
  return current.map((source) => (source !== undefined && exists(source) ? source : undefined));
}
