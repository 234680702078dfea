import { findNodeAtOffset, parseTree, type Node } from 'jsonc-parser';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Declaration } from '../../map/model';
import { groupBy, type NonEmpty } from '../../text/collections';
import type { Range } from '../../text/place';

/** A `register` call, or an item of `files`. */
export interface MapLine {
  range: Range;
  /** The two words, with their quotes. Unset where the call stands in a file outside of the repo. */
  source?: Range;
  dest?: Range;
  /** Several, where a loop or a function reaches it more than once. */
  declarations: NonEmpty<Declaration>;
}

export const SHELL_WORD = /(?:"(?:\\[^]|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/;

export function documentOf(text: string): TextDocument {
  return TextDocument.create('', '', 0, text);
}

export function rangeOfNode(document: TextDocument, { offset, length }: Pick<Node, 'offset' | 'length'>): Range {
  return { start: document.positionAt(offset), end: document.positionAt(offset + length) };
}

/** `declarations` are those of one file, whose text is `text`. */
export function linesOf(declarations: readonly Declaration[], text: string): MapLine[] {
  const document = documentOf(text);
  const tree = declarations[0]?.origin === 'config' ? parseTree(text) : undefined;
  const byOffset = groupBy(
    declarations,
    ({ declaredAt }) => declaredAt?.range && document.offsetAt(declaredAt.range.start),
  );
  return [...byOffset.values()].flatMap((alike) => {
    const [range, source] = [alike[0].declaredAt?.range, alike[0].sourceAt?.range];
    const places = range && source && (tree ? itemAt(document, tree, source, range) : callAt(document, source, range));
    return places ? { ...places, declarations: alike } : [];
  });
}

type Places = Omit<MapLine, 'declarations'>;

function callAt(document: TextDocument, source: Range, range: Range): Places {
  const word = SHELL_WORD.exec(document.getText({ start: source.end, end: range.end }));
  if (!word) return { range };
  const offset = document.offsetAt(source.end) + word.index;
  return { range, source, dest: rangeOfNode(document, { offset, length: word[0].length }) };
}

/** The config's declarations are placed on their keys. */
function itemAt(document: TextDocument, tree: Node, sourceKey: Range, destKey: Range): Places | undefined {
  const valueAfter = (key: Range): Node | undefined =>
    findNodeAtOffset(tree, document.offsetAt(key.start))?.parent?.children?.[1];
  const [source, dest] = [valueAfter(sourceKey), valueAfter(destKey)];
  const item = source?.parent?.parent;
  if (!item || !dest) return undefined;
  return {
    range: rangeOfNode(document, item),
    source: rangeOfNode(document, source),
    dest: rangeOfNode(document, dest),
  };
}
