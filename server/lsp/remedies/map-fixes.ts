/** The remedies that edit the register script or driftlock.json. */
import path from 'node:path';
import { configItem, registerLine } from '../../loads/declaration';
import type { Entry } from '../../map/model';
import type { Finding } from '../../rules/rule';
import { holds, type Place } from '../../text/place';
import { listSome, printable } from '../../text/words';
import type { FileEdit } from '../edits';
import { documentOf, type MapLine } from '../map-text/lines';
import { followRenames } from '../map-text/rename';
import type { RepoIndex } from '../repo-index';
import { itemRemoved, itemsAdded } from './config-edits';
import type { Remedy } from './remedy';
import { commandRemoved, linesAdded, standsAlone } from './script-edits';

type Undeclared = NonNullable<Finding['undeclared']>;

export function mapFixesFor(repo: RepoIndex, { rule, at, source = '', undeclared }: Finding): Remedy[] {
  const fix = (title: string, edits: FileEdit[], isPreferred = true): Remedy[] =>
    edits.some((file) => file.edits.length > 0) ? [{ kind: 'edit', title, edits, isPreferred }] : [];
  if (undeclared) {
    const names = listSome(undeclared.pairs.map((pair) => printable(pair.source)));
    return fix(`Register ${names}`, [declared(repo, undeclared)]);
  }
  if (rule === 'map/duplicate') return fix('Remove the duplicate', removed(repo, at));
  if (rule !== 'map/source-missing') return [];
  const to = repo.facts.renamed.get(source);
  return [
    ...(to ? fix(`Follow the rename to ${printable(to)}`, followRenames(repo, [{ from: source, to }])) : []),
    ...fix('Remove the entry', removed(repo, at), false),
  ];
}

/** The line that declares this place's entry and no other. */
export function soleLineAt(repo: RepoIndex, { file, range }: Place): MapLine | undefined {
  const line = range && repo.linesIn(file).find((candidate) => holds(candidate.range, range.start));
  return line?.source && repo.entriesOn(line).length === 1 ? line : undefined;
}

export function addedToConfig({ configFile: file, disk }: RepoIndex, key: string, items: readonly string[]): FileEdit {
  const { value: text, error } = disk.text(file);
  return { file, creates: text === undefined, edits: error === undefined ? itemsAdded(text ?? '', key, items) : [] };
}

function removed(repo: RepoIndex, at: Place): FileEdit[] {
  const range = soleLineAt(repo, at)?.range;
  const text = repo.disk.text(at.file).value ?? '';
  const edits = range && (at.file === repo.configFile ? itemRemoved(text, range) : commandRemoved(text, range));
  return [{ file: at.file, edits: [edits ?? []].flat() }];
}

function declared(repo: RepoIndex, { pairs, like }: Undeclared): FileEdit {
  const { home } = repo.inspection.machine;
  if (!repo.scriptFile || like.origin === 'config') {
    return addedToConfig(
      repo,
      'files',
      pairs.map((pair) => configItem(pair, like.role, home)),
    );
  }
  const own = like.declaredAt?.file;
  const file = own && own !== repo.configFile && repo.mapFiles.includes(own) ? own : repo.scriptFile;
  const text = repo.disk.text(file).value ?? '';
  const lines = text.split('\n');
  const anchor = anchorFor(like, repo.linesIn(file), lines);
  const [entry] = anchor ? repo.entriesOn(anchor) : [];
  if (!anchor || !entry) return { file, edits: [] };
  const model = { ...entry, text: documentOf(text).getText(anchor.range) };
  const added = pairs.map((pair) => registerLine(pair, like.role, model, home));
  return { file, edits: [linesAdded(lines, anchor.range, added)] };
}

/** New lines go below the entry that they are like, and so share its conditions. A loop's body would repeat them. */
function anchorFor(like: Entry, mapLines: readonly MapLine[], lines: readonly string[]): MapLine | undefined {
  const preferences: ((declaration: MapLine['declarations'][0]) => boolean)[] = [
    ({ dest }) => path.normalize(dest) === like.dest,
    ({ role, conditional }) => role === like.role && !conditional,
    ({ conditional }) => !conditional,
  ];
  const isPlain = ({ source, range, declarations }: MapLine): boolean =>
    source !== undefined && declarations.length === 1 && standsAlone(lines, range);
  for (const prefers of preferences) {
    const anchor = mapLines.findLast((line) => prefers(line.declarations[0]) && isPlain(line));
    if (anchor) return anchor;
  }
  return undefined;
}
