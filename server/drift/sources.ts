import path from 'node:path';
import { readCheckinIds, type CheckinId } from '../host/git/checkin';
import type { TreeItem } from '../host/git/objects';
import { ListMemo, Memo, memoizeOnDisk, PassCache } from '../cache/memo';
import type { DeployMap, Entry } from '../map/model';
import { isWithin } from '../base/paths';
import { contentOf } from '../content/fingerprints';
import { findHeader } from '../content/header';
import type { Checkout, Source } from './model';

export const LFS_UNSUPPORTED = 'its source is stored in Git LFS, which is not supported';

/** Where HEAD keeps a source's bytes. A deploy copies through a tracked link, so this follows one too. */
export function committedSource(
  { tree, repo, disk }: Checkout,
  source: string,
): { path: string; committed?: TreeItem } {
  const committed = tree.get(source);
  if (committed && committed.kind !== 'link') return { path: source, committed };
  const real = disk.real(path.resolve(repo.root, source));
  const target = isWithin(repo.root, real) ? path.relative(repo.root, real) : source;
  const isTrackedLink = committed ?? parentsOf(source).find((parent) => tree.get(parent)?.kind === 'link');
  if (isTrackedLink && tree.has(target)) return { path: target, committed: tree.get(target) };
  const submodule = parentsOf(source).find((parent) => tree.get(parent)?.kind === 'submodule');
  return { path: source, committed: committed ?? tree.get(submodule ?? '') };
}

export function unsupportedKind(committed: TreeItem | undefined): string | undefined {
  if (committed?.hasForeignName) return 'the name of its source is not UTF-8, which is not supported';
  if (committed?.kind === 'submodule') return 'its source is in a git submodule, which is not supported';
  return committed?.kind === 'link' ? 'its source is a link that leads to no tracked file' : undefined;
}

function parentsOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}

/** Compares working files with HEAD by their content, since `git status` trusts timestamps and runs filters. */
export class SourceReader {
  private readonly working = new ListMemo<Source>();
  private readonly checkins = new PassCache<CheckinId>();
  private byName: Memo<ReadonlyMap<string, Source>> | undefined;

  /** Returns the same map for as long as no source changes. */
  async read(checkout: Checkout, names: readonly string[]): Promise<ReadonlyMap<string, Source>> {
    const { disk } = checkout;
    const sources = await this.working.map(disk, [checkout], names, (name) => readSource(checkout, name));
    const differing = sources.filter((source) => source.status === 'modified' && !source.unsupported);
    const checkins = await this.checkins.getAll(
      differing,
      (source) => `${attributesVersion(checkout, source.path)} ${source.id} ${source.path}`,
      (missing) =>
        readCheckinIds(
          checkout.git,
          missing.map((source) => source.path),
        ),
    );
    return (this.byName ??= new Memo(disk)).get([sources, checkins], () => {
      const checkedIn = new Map(differing.map((source, i) => [source, asCheckedIn(source, checkins[i])]));
      return new Map(sources.map((source, i) => [names[i] as string, checkedIn.get(source) ?? source]));
    });
  }
}

/** A file that differs from its blob is still clean if git would convert it to that blob. */
function asCheckedIn(source: Source, { id, filter }: Partial<CheckinId> = {}): Source {
  const ofFilter = filter ? `its source passes through the git filter "${filter}", which is never run` : undefined;
  return {
    ...source,
    status: filter !== undefined || id === source.committed?.id ? 'clean' : source.status,
    unsupported: filter === 'lfs' ? LFS_UNSUPPORTED : ofFilter,
  };
}

/** A cache key that changes whenever the index does. */
export function indexVersionOf({ disk, repo }: Checkout): number {
  return disk.stat(`${repo.gitDirectory}/index`).changedAt;
}

function attributesVersion(checkout: Checkout, source: string): string {
  return rulesVersion(checkout, source, '.gitattributes', 'info/attributes');
}

/** A cache key that changes whenever an ignore file that applies to this path does. */
export function ignoreRulesVersion(checkout: Checkout, source: string): string {
  return rulesVersion(checkout, source, '.gitignore', 'info/exclude');
}

function rulesVersion({ disk, repo }: Checkout, source: string, name: string, ofClone: string): string {
  const inTree = ['', ...parentsOf(source).map((parent) => `/${parent}`)].map(
    (parent) => `${repo.root}${parent}/${name}`,
  );
  const files = [...inTree, `${repo.commonDirectory}/config`, `${repo.commonDirectory}/${ofClone}`];
  return files.map((file) => disk.stat(file).changedAt).join();
}

/** Whether the map names a source that git has nothing at, while a folder stands at its dest. */
export function isGoneFolder({ disk, tracked }: Checkout, { source, dest, link }: Entry): boolean {
  return !link && !tracked.has(source) && disk.stat(dest).kind === 'directory';
}

/** The source folders that were moved or mistyped. Their copies are still in use, and must not be removed. */
export const goneFolders = memoizeOnDisk(
  (checkout: Checkout, map: DeployMap): readonly { source: string; dest: string }[] => [
    ...map.entries.filter((entry) => isGoneFolder(checkout, entry)),
    ...map.folders.filter(({ isEmpty, base }) => isEmpty && checkout.tracked.countBelow(base) === 0),
  ],
);

function readSource(checkout: Checkout, name: string): Source {
  const { disk, repo, tracked: files } = checkout;
  const { path: tracked, committed } = committedSource(checkout, name);
  const sourceAs = (
    status: Source['status'],
    unsupported?: string,
    content?: Pick<Source, 'id' | 'header'>,
  ): Source => ({
    path: tracked,
    committed,
    status,
    id: content?.id,
    header: content?.header,
    unsupported,
  });
  if (name.startsWith('/') || name.startsWith('../')) return sourceAs('absent');
  const unsupported = unsupportedKind(committed);
  if (unsupported) return sourceAs('clean', unsupported);

  const file = disk.real(disk.join(repo.root, tracked));
  const { kind, error } = disk.stat(file);
  // A link entry may have a folder as its source.
  if ((kind === 'directory' || kind === 'absent') && files.countBelow(tracked) > 0)
    return sourceAs(kind === 'absent' ? 'deleted' : 'clean');
  if (kind !== 'file' && kind !== 'unreadable')
    return sourceAs(committed ? 'deleted' : kind === 'absent' ? 'absent' : 'untracked');
  const content = error === undefined ? contentOf(disk, file, repo.algorithm, false) : { error, value: undefined };
  const changed = committed ? 'modified' : 'untracked';
  if (!content.value) return sourceAs(changed, `its source can't be read: ${content.error}`);
  const { id, isLfsPointer } = content.value;
  const unsaved = disk.unsavedText(file);
  const header = unsaved === undefined ? content.value.header : findHeader(Buffer.from(unsaved));
  return sourceAs(id === committed?.id ? 'clean' : changed, isLfsPointer ? LFS_UNSUPPORTED : undefined, { id, header });
}
