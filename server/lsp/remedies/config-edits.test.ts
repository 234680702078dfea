import fc from 'fast-check';
import { findNodeAtLocation, parse, parseTree } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { documentOf, rangeOfNode } from '../map-text/lines';
import { itemRemoved, itemsAdded } from './config-edits';

const gap = fc.constantFrom('', ' ', '\n', '\n\t', ' // a, ] note\n', ' /* b, */ ', '\n\n  // own line\n  ');
const configs = fc
  .record({
    gaps: fc.array(gap, { minLength: 12, maxLength: 12 }),
    size: fc.nat(3),
    trails: fc.boolean(),
    key: fc.constantFrom('files', 'other'),
  })
  .map(({ gaps, size, trails, key }) => {
    const left = [...gaps];
    const next = () => left.pop();
    const items = Array.from({ length: size }, (_, n) => `${next()}{ "n": ${n} }${next()}`);
    return `{${next()}"${key}": [${items.join(',')}${trails && size > 0 ? ',' : ''}${next()}]${next()}}`;
  });

function read(text: string, edits = []) {
  const errors = [];
  const edited = TextDocument.applyEdits(
    documentOf(text),
    edits.map(({ range, text }) => ({ range, newText: text })),
  );
  const value = parse(edited, errors, { allowTrailingComma: true });
  return { value, errors, ownLines: edited.split('own line').length };
}

test('adding items changes nothing else', () => {
  fc.assert(
    fc.property(configs, (text) => {
      const before = read(text);
      const files = [...(before.value.files ?? []), 7, 8];
      expect(read(text, itemsAdded(text, 'files', ['7', '8']))).toEqual({
        ...before,
        value: { ...before.value, files },
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('removing an item changes nothing else', () => {
  fc.assert(
    fc.property(configs, fc.nat(2), (text, index) => {
      const item = findNodeAtLocation(parseTree(text)!, ['files', index]);
      fc.pre(item !== undefined);
      const before = read(text);
      const after = read(text, itemRemoved(text, rangeOfNode(documentOf(text), item!)));
      expect(after).toEqual({ ...before, value: { files: before.value.files.toSpliced(index, 1) } });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(['[]', '{ "files": 1 }', '{ "files": ['])('nothing is added to %s', (text) => {
  expect(itemsAdded(text, 'files', ['1'])).toEqual([]);
});
