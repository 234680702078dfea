/** Tells which files are the copies of another repo on this host. Those are never ours to report, remove or replace. */
import path from 'node:path';
import { ListMemo, Memo, PassCache } from '../cache/memo';
import { contentOf, fingerprintsOf } from '../content/fingerprints';
import { historyVersion } from '../drift/compare';
import { isCheckout } from '../drift/header-origin';
import type { Copy } from '../drift/model';
import { readOwnRecord } from '../drift/records';
import type { Disk } from '../host/fs/disk';
import { attempt, readLink } from '../host/fs/files';
import { ownStampTest, readKnownCommits } from '../host/git/identity';
import { isHostOwned } from '../map/model';
import type { RecordRow } from '../state/record';
import { memoizeFilter, memoizeWeakly } from '../base/collections';
import { expandTilde, isWithin, parentOf } from '../base/paths';
import type { Mapped } from './inspector';
import { readNeighbours } from './maps/neighbours';

/** What ties a file to another repo. */
interface Tie {
  /** The repo that deployed it, by the record or the header. The first release's rows name no root. */
  writer?: { root?: string; commit?: string };
  /** Nobody has changed it since that repo's deploy. */
  isAsWritten: boolean;
  /** The repo whose map has it. */
  mappedBy?: string;
}

const differingAmong = memoizeFilter(mayClash);

export class OtherRepos {
  private readonly keys = new ListMemo<string>();
  private readonly ties = new PassCache<Tie>();

  /** Those of `files` that another repo deployed, or has in its map. */
  async copiesAmong(mapped: Mapped, files: readonly string[]): Promise<Set<string>> {
    const ties = await this.tiesOf(mapped, files, ({ writer }) => !writer);
    return new Set(files.filter((_, i) => (ties[i]?.writer ?? ties[i]?.mappedBy) !== undefined));
  }

  /**
   * Where another repo has deployed to one of our dests, our history says nothing about the file, so its state becomes
   * `other-commit`. Once that repo has dropped the dest, an edit or one of our own versions is judged as usual.
   */
  async withClashes(mapped: Mapped, copies: Copy[]): Promise<Copy[]> {
    const differing = differingAmong(copies);
    const dests = differing.map(({ entry }) => entry.dest);
    const ties = await this.tiesOf(mapped, dests, ({ writer }) => writer !== undefined);
    const clashes = new Map<Copy, Copy>();
    differing.forEach((copy, i) => {
      const { writer, isAsWritten, mappedBy } = ties[i] as Tie;
      const repo = mappedBy ?? (isAsWritten && copy.verdict.state !== 'behind' ? writer?.root : undefined);
      if (writer && repo !== undefined)
        clashes.set(copy, { ...copy, verdict: { state: 'other-commit', commit: writer.commit ?? '', repo } });
    });
    return clashes.size > 0 ? copies.map((copy) => clashes.get(copy) ?? copy) : copies;
  }

  private async tiesOf(mapped: Mapped, files: readonly string[], needsMaps: (tie: Tie) => boolean): Promise<Tie[]> {
    const { disk, repo } = mapped.checkout;
    const keys = await this.keys.map(disk, [repo.head], files, (file) =>
      JSON.stringify([repo.head, file, disk.stat(file), rowOf(mapped, file)]),
    );
    return this.ties.getAll(
      [...files.entries()],
      ([i]) => keys[i] as string,
      (unknown) =>
        readTies(
          mapped,
          unknown.map(([, file]) => file),
          needsMaps,
        ),
    );
  }
}

/** Several repos may merge into one file, and one that is created once is the host's. */
function mayClash({ entry, verdict: { state }, stat }: Copy): boolean {
  const isOurs = state === 'in-sync' || (entry.link && state === 'unreviewed');
  return !isOurs && !isHostOwned(entry) && state !== 'unknown' && (stat.kind === 'file' || stat.kind === 'link');
}

/** Other repos' maps are slow to read, so that is done only if the record leaves a question open. */
async function readTies(mapped: Mapped, files: readonly string[], needsMaps: (tie: Tie) => boolean): Promise<Tie[]> {
  const { git, repo } = mapped.checkout;
  const rows = files.map((file) => rowOf(mapped, file));
  const stamps = rows.filter((row) => row !== undefined);
  const isOurs = await ownStampTest(git, repo.root, stamps, stamps.length > 0 ? knownCommitsOf(mapped) : undefined);
  const ties = files.map((file, i): Tie => {
    const row = rows[i];
    if (!row || isOurs(row)) return { isAsWritten: false };
    return { writer: { root: row.repo, commit: row.commit }, isAsWritten: isAsWritten(mapped, file, row) };
  });
  const named = files.map((file) => checkoutInHeader(mapped, file));
  if (!ties.some(needsMaps) && named.every((root, i) => root === undefined || ties[i]?.writer)) return ties;

  const neighbours = await readNeighbours(
    mapped,
    named.filter((root) => root !== undefined),
  );
  return files.map((file, i) => {
    const tie = ties[i] as Tie;
    const mapper = neighbours.find(({ owned }) => owned.accountsFor(file));
    return { ...tie, writer: tie.writer ?? neighbours.find(({ root }) => root === named[i]), mappedBy: mapper?.root };
  });
}

const knownCommitsOn = memoizeWeakly((disk: Disk) => new Memo<Promise<ReadonlySet<string>>>(disk));

/** Git is asked once for the whole record. That saves each later edit a process, a quarter of the time to its diagnostic. */
function knownCommitsOf({ checkout, machine }: Mapped): Promise<ReadonlySet<string>> {
  const { disk, git, repo } = checkout;
  return knownCommitsOn(disk).get([repo.head, historyVersion(checkout)], () => {
    const rows = Object.values(readOwnRecord(disk, machine)).filter((row) => row !== undefined);
    return readKnownCommits(git, rows);
  });
}

/** A row that says nothing of the content only notes that a backup was put back. */
function rowOf({ checkout: { disk }, machine }: Mapped, file: string): RecordRow | undefined {
  const row = readOwnRecord(disk, machine)[disk.physical(file)];
  return (row?.sha256 ?? row?.link) === undefined ? undefined : row;
}

function isAsWritten({ checkout: { disk, repo } }: Mapped, file: string, { sha256, link }: RecordRow): boolean {
  return disk.stat(file).kind === 'link'
    ? link === attempt(() => readLink(file)).value
    : sha256 !== undefined && sha256 === fingerprintsOf(disk, file, repo.algorithm, true).value?.sha256;
}

/** The checkout, other than this one, that holds the source which a file's header names. */
function checkoutInHeader({ checkout: { disk, repo }, machine }: Mapped, file: string): string | undefined {
  const mayHaveHeader = /\.(py|sh)$/.test(file) && disk.stat(file).kind === 'file';
  const header = mayHaveHeader ? contentOf(disk, file, repo.algorithm, true).value?.header : undefined;
  if (!header) return undefined;
  let folder = disk.real(parentOf(path.resolve(repo.root, expandTilde(header.source.trim(), machine.home))));
  // The place that a repo has moved away from may lie in another checkout, such as that of a home's dotfiles.
  if (isWithin(repo.root, folder) || disk.stat(folder).kind !== 'directory') return undefined;
  while (folder !== '/' && !isCheckout(disk, folder)) folder = parentOf(folder);
  return folder === '/' ? undefined : folder;
}
