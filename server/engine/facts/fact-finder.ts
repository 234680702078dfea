import { contentOf } from '../../content/fingerprints';
import { historyVersion } from '../../drift/compare';
import { isScriptUnfinished } from '../../drift/cut-short';
import { headerGaps } from '../../drift/header-origin';
import { readDeployedCommit } from '../../drift/investigate';
import type { Checkout, Copy, Source } from '../../drift/model';
import { findOrphans, type OrphanScan } from '../../drift/orphans';
import { goneFolders, indexVersionOf, SourceReader } from '../../drift/sources';
import { findStaging } from '../../drift/staging';
import type { Relation } from '../../host/git/history';
import { filesOfRef, readUpstream, type Upstream } from '../../host/git/repo';
import { Memo, PassCache } from '../../cache/memo';
import { examineHelper } from '../../lock/examine-helper';
import { CONFIG_FILE } from '../../map/config/config-file';
import { isComplete } from '../../map/model';
import { sharedPlaces } from '../../map/shared-places';
import type { Facts, LinkSecret } from '../../rules/facts';
import { whoChanged } from '../../state/agent-changes';
import { journalFile } from '../../state/runs';
import { currentWriter } from '../../state/writers';
import { memoizeBySlice, memoizeWeakly, unique } from '../../base/collections';
import { abbreviate, parentOf } from '../../base/paths';
import type { Place } from '../../base/place';
import { printable } from '../../base/words';
import type { Inspection, Inspector } from '../inspector';
import { OtherRepos } from '../other-repos';
import { findLinkSecrets } from './link-secrets';
import { MisnamedFinder } from './misnamed';
import { followRenames, nearestPath } from './renames';

/** Each suggestion costs a search through all tracked paths. */
const MAX_SUGGESTIONS = 20;

/** How a deployed commit stands to HEAD. Its blobs are read only if it is on another branch. */
interface Origin {
  relation: Relation;
  blobs: ReadonlySet<string>;
}

const sourcesOf = memoizeBySlice((copies: readonly Copy[]) => copies.map(({ entry }) => entry.source));

/** Gathers what the rules need beyond an inspection. */
export class FactFinder {
  private readonly sources = new SourceReader();
  private readonly corrections = new PassCache<{ laterNames: string[]; nearest: string | undefined }>();
  private readonly misnamed = new MisnamedFinder();
  private readonly deployedCommits = new PassCache<Origin>();
  private readonly linkSecrets = new PassCache<LinkSecret | undefined>();
  private readonly otherRepos = new OtherRepos();
  private readonly upstream: Memo<Promise<Upstream | undefined>>;
  private readonly sourceNames: Memo<string[]>;
  private upstreamRef: string | undefined;

  constructor(private readonly inspector: Inspector) {
    this.upstream = new Memo(inspector.disk);
    this.sourceNames = new Memo(inspector.disk);
  }

  /** Only a command that the user ran may set `trySudo`. Background checks never run sudo. */
  async gather(inspection: Inspection, trySudo: boolean): Promise<Facts> {
    const { checkout, machine, map, copies, targets } = inspection;
    const names = sourcesOf(copies);
    const [upstream, helper, sources, misnamed, orphans] = await Promise.all([
      this.readUpstream(checkout),
      map.lockTargets.length > 0 ? examineHelper(checkout, machine, map, trySudo) : undefined,
      this.sources.read(
        checkout,
        this.sourceNames.get(names, () => unique(names)),
      ),
      this.misnamed.find(inspection),
      this.readOrphans(inspection),
    ]);
    return {
      root: checkout.repo.root,
      head: checkout.repo.head,
      map,
      repoPlace: repoPlaceOf(inspection),
      copies,
      sources,
      ...(await this.readCorrections(inspection, sources)),
      goneFolders: goneFolders(checkout, map),
      lacksHeader: headerGaps(inspection),
      retired: inspection.retired,
      retiredEdits: inspection.retiredEdits,
      newFiles: inspection.newFiles,
      misnamed,
      linkSecrets: await findLinkSecrets(checkout, copies, this.linkSecrets),
      ...orphans,
      orphans: { ...orphans.orphans, unreadable: [...orphans.orphans.unreadable, ...inspection.unsearched] },
      upstream,
      interrupted: interruptedRunOf(inspection),
      leftoverStaging: leftoverStaging(inspection, orphans.orphans),
      targets,
      helper,
      changedBy: (dest) => whoChanged(dest, checkout.disk, machine),
      isSharedPlace: (folder) => sharedPlaces(machine).has(folder),
      show: (path) => printable(abbreviate(path, machine.home)),
    };
  }

  private async readUpstream({ git, repo, disk }: Checkout): Promise<Upstream | undefined> {
    const versions = (): unknown[] =>
      [`${repo.commonDirectory}/config`, ...filesOfRef(repo, this.upstreamRef)].map((file) => disk.stat(file));
    // Skip the git call if no branch has an upstream.
    if (!/^\s*(merge\s*=|\[include)/im.test(disk.text(`${repo.commonDirectory}/config`).value ?? '')) return undefined;
    const upstream = await this.upstream.get([repo.head, ...versions()], () => readUpstream(git));
    this.upstreamRef = upstream?.ref;
    // Calling `stat` on the upstream's ref makes the server watch it from now on.
    versions();
    return upstream;
  }

  private async readCorrections(
    { checkout, map }: Inspection,
    sources: ReadonlyMap<string, Source>,
  ): Promise<Pick<Facts, 'renamed' | 'nearest'>> {
    const { disk, repo, tracked } = checkout;
    // For a glob, only its fixed start is checked for a rename.
    const missing = map.folders
      .filter(({ isEmpty, base }) => isEmpty && tracked.countBelow(base) === 0)
      .map(({ source, base }) => ({ source, path: base }));
    for (const source of missingAmong(sources)) missing.push({ source, path: source });
    const version = `${repo.head} ${indexVersionOf(checkout)}`;
    const corrections = await this.corrections.getAll(
      missing,
      ({ path }) => `${version} ${path}`,
      async (unknown) => {
        const paths = unknown.map(({ path }) => path);
        return (await followRenames(checkout, paths)).map((laterNames, i) => {
          const path = paths[i] ?? '';
          return {
            laterNames,
            nearest:
              i < MAX_SUGGESTIONS && !tracked.has(path) && tracked.countBelow(path) === 0
                ? nearestPath(tracked, path)
                : undefined,
          };
        });
      },
    );
    const exists = (name: string): boolean => disk.stat(`${repo.root}/${name}`).kind !== 'absent';
    const found = { renamed: new Map<string, string>(), nearest: new Map<string, string>() };
    missing.forEach(({ source, path }, i) => {
      const [now, nearest] = [corrections[i]?.laterNames.find(exists), corrections[i]?.nearest];
      if (now !== undefined) found.renamed.set(source, now + source.slice(path.length));
      else if (nearest !== undefined) found.nearest.set(source, nearest + source.slice(path.length));
    });
    return found;
  }

  private async readOrphans(inspection: Inspection): Promise<Pick<Facts, 'orphans' | 'ofOtherCommit'>> {
    const { checkout, map } = inspection;
    const { disk, repo } = checkout;
    const { head } = repo;
    const none: OrphanScan = { orphans: [], staging: [], unreadable: [] };
    if (!isComplete(map) || head === undefined) return { orphans: none, ofOtherCommit: [] };
    const found = findOrphans(checkout, map);
    const ofOthers = await this.otherRepos.copiesAmong(inspection, found.orphans);
    const scan = { ...found, orphans: found.orphans.filter((dest) => !ofOthers.has(dest)) };
    if (scan.orphans.length === 0) return { orphans: scan, ofOtherCommit: [] };

    // With an old branch checked out, or in a stale clone, files that were deployed from a newer commit are not orphans.
    const records = this.inspector.readRecords(map);
    const recorded = scan.orphans.map((dest) => ({ ...records(dest), dest, commit: records(dest).commit ?? head }));
    const deploys = [...new Map(recorded.map((one) => [one.commit, one])).values()];
    const origins = await this.deployedCommits.getAll(
      deploys,
      ({ commit }) => `${head} ${historyVersion(checkout).join()} ${commit}`,
      (unknown) => Promise.all(unknown.map(({ commit, at }) => readOrigin(checkout, head, commit, at))),
    );
    const originOf = new Map(deploys.map(({ commit }, i) => [commit, origins[i]]));
    const ofOtherCommit = recorded.filter(({ dest, commit, sha256 }) => {
      const { relation, blobs } = originOf.get(commit) as Origin;
      if (relation === 'absent') return sha256 !== undefined;
      return blobs.size > 0 && blobs.has(contentOf(disk, dest, repo.algorithm, true).value?.id ?? '');
    });
    const explained = new Set(ofOtherCommit.map(({ dest }) => dest));
    return { orphans: { ...scan, orphans: scan.orphans.filter((dest) => !explained.has(dest)) }, ofOtherCommit };
  }
}

const missingAmong = memoizeWeakly((sources: ReadonlyMap<string, Source>) =>
  [...sources].filter(([, { status }]) => status === 'absent' || status === 'deleted').map(([name]) => name),
);

function interruptedRunOf({ checkout, machine }: Inspection): Facts['interrupted'] {
  const hasJournal = checkout.disk.stat(journalFile(machine)).kind !== 'absent';
  const unfinished = isScriptUnfinished(checkout, machine) ? 'script' : hasJournal ? 'builtin' : undefined;
  return unfinished && currentWriter(checkout.disk, machine) === undefined ? unfinished : undefined;
}

/** While there is a journal, what is staged belongs to its run. */
function leftoverStaging(inspection: Inspection, { staging }: OrphanScan): string[] {
  const { checkout, machine, map, deployer, retired, newFiles } = inspection;
  if (deployer !== undefined || checkout.disk.stat(journalFile(machine)).kind !== 'absent') return [];
  // A retired folder that holds nothing but what was staged there looks new.
  const newFolders = newFiles.filter(({ kind }) => kind === 'directory').map(({ path }) => path);
  const parents = [...staging, ...retired.map(({ dest }) => dest)].map(parentOf);
  return findStaging(checkout, machine, map, [...parents, ...newFolders]);
}

async function readOrigin(checkout: Checkout, head: string, commit: string, at: number | undefined): Promise<Origin> {
  const { relation, tree } = await readDeployedCommit(checkout, head, commit, at);
  return { relation, blobs: new Set(relation === 'other' ? [...tree.values()].map(({ id }) => id) : []) };
}

function repoPlaceOf({ checkout: { disk, repo }, map }: Inspection): Place {
  const files = [map.script?.source, CONFIG_FILE, map.helper.source, map.entries[0]?.source].flatMap((source) =>
    source === undefined ? [] : `${repo.root}/${source}`,
  );
  if (map.localFile !== undefined) files.splice(files.indexOf(`${repo.root}/${CONFIG_FILE}`) + 1, 0, map.localFile);
  return { file: files.find((file) => disk.stat(file).kind === 'file') ?? repo.root };
}
