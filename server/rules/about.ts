import type { Copy, Source, State, Verdict } from '../drift/model';
import type { Target } from '../lock/targets';
import type { Entry } from '../map/model';
import { isRootCopy } from '../map/root-copy';
import { advice, cli, type Advice } from '../base/advice';
import { memoize, memoizeFilter, memoizeWeakly } from '../base/collections';
import { isWithin } from '../base/paths';
import type { Place } from '../base/place';
import { count, shellWord } from '../base/words';
import type { Facts } from './facts';
import type { Level, Problem, Related } from './rule';

export type ProblemPlace = Pick<Problem, 'at' | 'source' | 'dest' | 'declaredAt' | 'related'>;

const filterFor = memoize((state: State) =>
  memoizeFilter<Copy>((copy) => copy.verdict.state === state && !isStaleRootCopy(copy)),
);

/** The copies in one state, except root copies that differ from HEAD, which `runtime/root-copy` reports. */
export function copiesIn<S extends State>({ copies }: Facts, state: S): Copy<Verdict & { state: S }>[] {
  return filterFor(state)(copies) as Copy<Verdict & { state: S }>[];
}

const changedAmong = memoizeWeakly((sources: Facts['sources']) => {
  const changed = new Map<string, Source['status']>();
  sources.forEach(({ status }, source) => status !== 'clean' && changed.set(source, status));
  return changed;
});

/** The copies whose source in the working tree is not as HEAD has it. */
export function copiesOfChangedSources({ copies, sources }: Facts): Copy[] {
  const changed = changedAmong(sources);
  return changed.size === 0 ? [] : copies.filter(({ entry }) => changed.has(entry.source));
}

export function isStaleRootCopy({ entry, verdict: { state } }: Copy): boolean {
  return state !== 'in-sync' && state !== 'unknown' && !entry.link && isRootCopy(entry);
}

/** A problem sits on the entry's source, or on its declaration where there is no such file. */
export function aboutEntry(facts: Facts, entry: Entry, hasCopy = true): ProblemPlace {
  const { source, dest, declaredAt } = entry;
  const hasFile = facts.sources.get(source)?.id !== undefined;
  const related: Related[] = hasCopy ? [{ at: { file: dest }, label: 'The deployed copy' }] : [];
  if (hasFile && declaredAt) related.push({ at: declaredAt, label: 'Declared here' });
  const at = hasFile ? { file: `${facts.root}/${source}` } : (declaredAt ?? facts.repoPlace);
  return { at, source, dest, declaredAt, related };
}

/**
 * For a rule that one cause can set off on every copy. A copy's problem is worded once, and again only if its place
 * changes. `describe` may take nothing from the facts but `aboutEntry`, `show` and the map, which a copy never outlives.
 */
export function oncePerCopy<C extends Copy>(
  describe: (facts: Facts, copy: C) => Problem,
): (facts: Facts, copy: C) => Problem {
  const known = new WeakMap<C, { source: Source | undefined; repoFile: string; problem: Problem }>();
  return (facts, copy) => {
    const [source, repoFile, last] = [facts.sources.get(copy.entry.source), facts.repoPlace.file, known.get(copy)];
    if (last && last.source === source && last.repoFile === repoFile) return last.problem;
    const problem = describe(facts, copy);
    known.set(copy, { source, repoFile, problem });
    return problem;
  };
}

export function aboutDeclaration(facts: Facts, { source, dest, declaredAt }: Entry): ProblemPlace {
  return { at: declaredAt ?? facts.repoPlace, source, dest };
}

export function aboutTarget(facts: Facts, { entry, path, declaredAt }: Target): ProblemPlace {
  if (entry) return aboutEntry(facts, entry);
  return { at: declaredAt ?? facts.repoPlace, dest: path, related: [{ at: { file: path }, label: 'The lock target' }] };
}

/** For a path that an editor can't open: the line of the nearest folder or glob that deploys there. */
export function placeOfFolder({ map, repoPlace }: Facts, path: string): Place {
  const [nearest] = map.folders
    .filter(({ dest }) => isWithin(dest, path))
    .sort((a, b) => b.dest.length - a.dest.length);
  return nearest?.declaredAt ?? repoPlace;
}

export function relatedCopies(dests: readonly string[]): Related[] {
  return dests.map((file) => ({ at: { file }, label: 'A deployed copy' }));
}

/** Whether a `map/` rule reports this entry's source, which is then the cause of its drift. */
export function lacksSource(facts: Facts, { entry }: Copy): boolean {
  const status = changedAmong(facts.sources).get(entry.source);
  return status === 'absent' || status === 'untracked';
}

export function errorIfLocked({ lock }: Entry): Level | undefined {
  return lock ? 'error' : undefined;
}

export function howFarBehind({ commits }: Verdict & { state: 'behind' }): string {
  return commits === undefined ? 'behind' : `${count(commits, 'commit')} behind`;
}

/** A step for one path. */
export function command(facts: Facts, verb: string, path: string): Advice {
  return cli(verb, facts.show(path));
}

export const RUN_DEPLOY = advice`Run ${cli('deploy')}.`;

/** A repo's script is not told about `merge`, `once` or `replace`. Naming the dest picks the built-in deployer. */
export function deployRemedy(facts: Facts, { dest, merge, once, replace }: Entry): Advice {
  const mayRunScript = facts.map.script !== undefined || facts.map.config.deploy !== undefined;
  return mayRunScript && [merge, once, replace].some(Boolean)
    ? advice`Run ${command(facts, 'deploy', dest)}.`
    : RUN_DEPLOY;
}

export function aboutHelper({ map: { helper }, repoPlace }: Facts): ProblemPlace {
  return { at: helper.declaredAt ?? repoPlace, dest: helper.path };
}

export function installRemedy({ map, helper, targets, show }: Facts): Advice {
  const { source, path } = map.helper;
  if (source === undefined || helper?.isOursToGenerate) {
    const commit = source === undefined ? '' : ` commit the helper as ${show(source)} if it has changed,`;
    return advice`Run ${cli('helper generate --out', 'DIR')}, read what it writes,${commit} and run its install.sh as root.`;
  }
  const isLocked = targets.some((target) => target.path === path && target.flag.lock === 'locked');
  const unlock = isLocked ? ' unlock the installed one,' : '';
  return `Read ${show(source)},${unlock} then install it: \`sudo install -o root -m 755 ${shellWord(show(source))} ${shellWord(show(path))}\`.`;
}

/** A sentence to append, where the hook saw the dest get its present content. */
export function whoChanged({ changedBy }: Facts, { dest }: Entry): string {
  const words = changedBy(dest);
  return words === undefined ? '' : ` It was ${words}.`;
}
