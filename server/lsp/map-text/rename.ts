import path from 'node:path';
import { findNodeAtLocation, parseTree, type JSONPath } from 'jsonc-parser';
import { isWithin } from '../../text/paths';
import type { Range } from '../../text/place';
import type { FileEdit } from '../edits';
import type { RepoIndex } from '../repo-index';
import { documentOf, rangeOfNode } from './lines';
import { withPathChanged } from './spelling';

/** Of a file or a folder, repo-relative. */
export interface Rename {
  from: string;
  to: string;
}

interface NamedSource {
  word: Range;
  /** Repo-relative, one for each time that the word is evaluated. */
  sources: string[];
}

/** Makes the map name its sources by their new paths. The dests stay, since others rely on them. */
export function followRenames(repo: RepoIndex, renames: readonly Rename[]): FileEdit[] {
  return repo.mapFiles.flatMap((file) => {
    const document = documentOf(repo.disk.text(file).value ?? '');
    const edits = sourcesNamedIn(repo, file).flatMap(({ word, sources }) => {
      const rename = renames.find(({ from }) => sources.every((source) => isWithin(from, source)));
      const text = rename && withPathChanged(document.getText(word), file === repo.configFile, sources, rename);
      return text === undefined ? [] : { range: word, text };
    });
    return edits.length > 0 ? { file, edits } : [];
  });
}

function sourcesNamedIn(repo: RepoIndex, file: string): NamedSource[] {
  const relative = (source: string): string => path.relative(repo.root, path.resolve(repo.root, source.trim()));
  if (file !== repo.configFile) {
    return repo.linesIn(file).flatMap(({ source: word, declarations }) => {
      return word ? { word, sources: declarations.map(({ source }) => relative(source)) } : [];
    });
  }
  const text = repo.disk.text(file).value ?? '';
  const [document, tree] = [documentOf(text), parseTree(text)];
  if (!tree) return [];
  const inEachOf = (key: string, field = 'source'): JSONPath[] =>
    findNodeAtLocation(tree, [key])?.children?.map((_, index) => [key, index, field]) ?? [];
  const listed = [...inEachOf('files'), ...inEachOf('probes'), ...inEachOf('ignore', 'path')];
  return [['script'], ['helper', 'source'], ...listed].flatMap((key) => {
    const node = findNodeAtLocation(tree, key);
    const value: unknown = node?.value;
    return node && typeof value === 'string' ? { word: rangeOfNode(document, node), sources: [relative(value)] } : [];
  });
}
