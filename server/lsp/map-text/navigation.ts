import type { Entry } from '../../map/model';
import { unique } from '../../text/collections';
import { holds, type Position, type Range } from '../../text/place';
import type { RepoIndex } from '../repo-index';
import type { MapLine } from './lines';

export interface Jump {
  from: Range;
  to: string;
  isCopy: boolean;
}

const MAX_DEFINITIONS = 100;

/** A word that stands for a folder or for each turn of a loop leads to all of its files. */
export function definitionsAt(repo: RepoIndex, file: string, position: Position): Jump[] {
  const line = repo.lineAt(file, position);
  const jumps = line ? jumpsFrom(repo, line, repo.entriesOn(line)) : [];
  return jumps.filter(({ from }) => holds(from, position)).slice(0, MAX_DEFINITIONS);
}

export function linksIn(repo: RepoIndex, file: string): Jump[] {
  return repo.linesIn(file).flatMap((line) => {
    const entries = repo.entriesOn(line);
    return entries.length === 1 ? jumpsFrom(repo, line, entries) : [];
  });
}

function jumpsFrom({ root, disk }: RepoIndex, { source, dest }: MapLine, entries: readonly Entry[]): Jump[] {
  if (!source || !dest) return [];
  // Opening a FIFO would hang the editor, and opening what is absent would offer to create it.
  const files = (paths: string[]): string[] =>
    unique(paths).filter((path) => disk.stat(disk.real(path)).kind === 'file');
  return [
    ...files(entries.map((entry) => `${root}/${entry.source}`)).map((to) => ({ from: source, to, isCopy: false })),
    ...files(entries.map((entry) => entry.dest)).map((to) => ({ from: dest, to, isCopy: true })),
  ];
}
