import { ListMemo, PassCache } from '../cache/memo';
import { rivalsIn, type DeployMap } from '../map/model';
import { groupBy, memoizeFilter, memoizeWeakly, unique } from '../base/collections';
import { classifyBySource, type Suspect } from './classify';
import { CommittedBytes } from './committed-bytes';
import { fingerprintsOf, unfilledOf } from '../content/fingerprints';
import { investigate } from './investigate';
import { LinkContentReader } from './link-content';
import type { Checkout, Copy, DeployRecords, Source, Verdict } from './model';
import { observe, type Observation } from './observe';
import { SourceReader } from './sources';
import { standInEntries } from './stand-ins';

const NO_RECORDS: DeployRecords = () => ({});
const keyOfSuspect = memoizeWeakly((suspect: Suspect) => JSON.stringify(suspect));
const expectedAmong = memoizeFilter<Observation>(({ entry, stat }) => !entry.optional || stat.kind !== 'absent');
const linksAmong = memoizeFilter<Observation>(({ entry }) => entry.link);
const unclearAmong = memoizeFilter<Observation>(({ verdict }) => !verdict || verdict.state === 'missing');
const conditionalAmong = memoizeFilter<Copy>(({ entry }) => entry.conditional === true || entry.role !== undefined);

/** Gives each entry its state. Sources, records and history are read only for the copies that differ from HEAD. */
export class Comparer {
  private readonly observations = new ListMemo<Observation>();
  private readonly sources = new SourceReader();
  private readonly firstVerdicts = new ListMemo<Verdict | Suspect>();
  private readonly copies = new WeakMap<Observation, Copy>();
  private investigated: { version: string; verdicts: PassCache<Verdict> } | undefined;
  private readonly committed = new CommittedBytes();
  private readonly linkContent = new LinkContentReader();

  async compare(checkout: Checkout, map: DeployMap, readRecords: () => DeployRecords): Promise<Copy[]> {
    const all = await this.observations.map(checkout.disk, [checkout, map], map.entries, (entry) =>
      observe(checkout, map, entry),
    );
    const observed = expectedAmong(all);
    const links = linksAmong(observed) as Copy[];
    const replaced = links
      .filter(({ verdict }) => verdict.state === 'wrong-type')
      .map((link) => ({ link, entries: standInEntries(checkout, link) }));
    const standIns = replaced.flatMap(({ entries }) => entries.map((entry) => observe(checkout, map, entry)));

    const rightLinks = links.filter(({ entry, verdict }) => verdict.state === 'in-sync' && entry.target === undefined);
    const [judged, ofLinks] = await Promise.all([
      this.judge(checkout, standIns.length > 0 ? observed.concat(standIns) : observed, readRecords),
      this.linkContent.read(checkout, rightLinks),
    ]);
    const judgedStandIns = judged.splice(observed.length);
    for (const { link, entries } of replaced)
      ofLinks.set(link, { ...link.verdict, standIns: judgedStandIns.splice(0, entries.length) } as Verdict);
    const copies =
      ofLinks.size === 0
        ? judged
        : judged.map((copy) => {
            const verdict = ofLinks.get(copy);
            return verdict ? { ...copy, verdict } : copy;
          });
    return settleSharedDests(checkout, map, copies);
  }

  private async judge(
    checkout: Checkout,
    observed: readonly Observation[],
    readRecords: () => DeployRecords,
  ): Promise<Copy[]> {
    const unclear = unclearAmong(observed);
    const sources = await this.sources.read(checkout, unique(unclear.map(({ entry }) => entry.source)));
    const records = unclear.some(({ verdict }) => !verdict) ? readRecords() : NO_RECORDS;

    const templates = await this.committed.read(
      checkout,
      unclear.filter(({ entry, verdict }) => entry.replace && !verdict),
    );

    const { disk } = checkout;
    const found = await this.firstVerdicts.map(
      disk,
      [checkout, sources, records, [...templates.keys()]],
      unclear,
      (one) => verdictOrSuspect(checkout, one, sources.get(one.entry.source) as Source, records, templates),
    );
    const investigated = (await this.investigate(checkout, found.filter(isSuspect))).values();
    const verdicts = found.map((one) => (isSuspect(one) ? (investigated.next().value as Verdict) : one));
    let next = 0;
    return observed.map((one) =>
      one === unclear[next] ? this.copyOf(one, verdicts[next++] as Verdict) : (one as Copy),
    );
  }

  /** A copy stays the same object while its verdict does, so that what was computed from it stays valid. */
  private copyOf(observation: Observation, verdict: Verdict): Copy {
    if (observation.verdict === verdict) return observation;
    const last = this.copies.get(observation);
    if (last?.verdict === verdict) return last;
    const { entry, stat, header, wanted } = observation;
    const copy = { entry, verdict, stat, header, wanted };
    this.copies.set(observation, copy);
    return copy;
  }

  private investigate(checkout: Checkout, suspects: readonly Suspect[]): Promise<Verdict[]> {
    const head = checkout.repo.head ?? '';
    const version = [head, ...(suspects.length > 0 ? historyVersion(checkout) : [])].join();
    if (this.investigated?.version !== version) this.investigated = { version, verdicts: new PassCache() };
    return this.investigated.verdicts.getAll(suspects, keyOfSuspect, (missing) => investigate(checkout, head, missing));
  }
}

function isSuspect(found: Verdict | Suspect): found is Suspect {
  return !('state' in found);
}

/** Changes when branches come or go, or more history is fetched. */
export function historyVersion({ disk, repo }: Checkout): number[] {
  const files = ['shallow', 'packed-refs', 'FETCH_HEAD', 'refs/heads', 'refs/tags', 'reftable', 'objects/pack'].map(
    (name) => `${repo.commonDirectory}/${name}`,
  );
  return files.map((file) => disk.derive(file, 'version', (_, { changedAt }) => changedAt));
}

function verdictOrSuspect(
  { disk, repo }: Checkout,
  found: Observation,
  source: Source,
  records: DeployRecords,
  templates: ReadonlyMap<string, Buffer>,
): Verdict | Suspect {
  if (found.verdict) {
    if (source.unsupported) return { state: 'unknown', cause: source.unsupported };
    return found.verdict;
  }
  const { dest, header } = found.entry;
  const stripHeader = header !== 'none';
  const { value: fingerprints, error } = fingerprintsOf(disk, dest, repo.algorithm, stripHeader);
  if (!fingerprints) return { state: 'unknown', cause: error };
  const { sha256, rawId, lfId } = fingerprints;
  const suspect = { sha256, rawId, lfId, id: found.id, dest, stripHeader, source, deployed: records(dest) };
  const { replace } = found.entry;
  if (!replace) return classifyBySource(suspect) ?? suspect;

  const { value: unfilled, error: cause } = unfilledOf(
    disk,
    found.entry,
    repo.algorithm,
    templates.get(source.committed?.id ?? ''),
  );
  if (!unfilled) return { state: 'unknown', cause };
  const asSource = { ...suspect, id: unfilled.id, rawId: unfilled.id, lfId: unfilled.lfId, replace };
  const verdict = classifyBySource(asSource);
  return verdict?.state === 'in-sync' && !unfilled.isFilledIn
    ? { state: 'behind', commits: undefined }
    : (verdict ?? asSource);
}

const BEST_FIRST = ['in-sync', 'behind', 'other-commit', 'unreviewed'];

/**
 * Where conditional entries share a dest, only the one that best explains the copy is kept. Entries that really clash
 * are reported by `map/dest-conflict`.
 */
function settleSharedDests({ disk }: Checkout, map: DeployMap, copies: Copy[]): Copy[] {
  const rivals = rivalsIn(map);
  const rank = ({ verdict }: Copy): number => BEST_FIRST.indexOf(verdict.state) + 1 || BEST_FIRST.length + 1;
  const beaten = new Set<Copy>();
  if (conditionalAmong(copies).length > 0) {
    const alternatives = copies.filter(({ entry }) => !rivals.has(entry) && !entry.merge);
    for (const group of groupBy(alternatives, ({ entry }) => disk.physical(entry.dest)).values()) {
      if (group.length > 1) for (const copy of group.toSorted((a, b) => rank(a) - rank(b)).slice(1)) beaten.add(copy);
    }
  }
  if (beaten.size + rivals.size === 0) return copies;
  return copies
    .filter((copy) => !beaten.has(copy))
    .map((copy) =>
      rivals.has(copy.entry) && copy.verdict.state !== 'in-sync' ? { ...copy, verdict: { state: 'unknown' } } : copy,
    );
}
