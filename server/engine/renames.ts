import type { Checkout } from '../drift/model';
import { readRenames, readStagedRenames } from '../host/git/history';

const MAX_HOPS = 5;

/** The later names of each missing source, one rename after another. It asks git alone, so it holds until git changes. */
export async function followRenames({ git, repo }: Checkout, missing: readonly string[]): Promise<string[][]> {
  const chains = missing.map((source) => (/^(\/|\.\.|$)/.test(source) ? [] : [source]));
  if (repo.head === undefined) return chains.map(() => []);
  const staged = await readStagedRenames(git, repo.head);
  let growing = chains.filter((chain) => chain.length > 0);
  for (let hop = 0; hop < MAX_HOPS && growing.length > 0; hop++) {
    const renames = [
      ...staged,
      ...(await readRenames(
        git,
        repo.head,
        growing.flatMap((chain) => chain.slice(-1)),
      )),
    ];
    growing = growing.filter((chain) => {
      const to = renames.find(({ from }) => from === chain.at(-1))?.to;
      return to !== undefined && chain.push(to);
    });
  }
  return chains.map((chain) => chain.slice(1));
}
