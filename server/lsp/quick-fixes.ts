import { CodeActionKind, type CodeAction, type CodeActionParams } from 'vscode-languageserver/node';
import type { Finding } from '../rules/rule';
import type { Position } from '../text/place';

/** The fixes of the findings on the lines asked about. `findings` are those of the document, whose text is `text`. */
export function quickFixes(
  { textDocument, range, context }: CodeActionParams,
  text: string,
  findings: readonly Finding[],
): CodeAction[] {
  // Findings are placed in text with no BOM and with LF line ends.
  const shift = ({ line, character }: Position): Position => ({
    line,
    character: character + (line === 0 && text.startsWith('\uFEFF') ? 1 : 0),
  });
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  return findings.flatMap(({ fix, at, rule }) => {
    const [first, last] = [at.range?.start.line ?? 0, at.range?.end.line ?? 0];
    if (!fix || last < range.start.line || first > range.end.line) return [];
    const edits = fix.edits.map((edit) => ({
      range: { start: shift(edit.range.start), end: shift(edit.range.end) },
      newText: edit.text.replaceAll('\n', lineEnd),
    }));
    return {
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: context.diagnostics.filter((one) => one.code === rule && one.range.start.line === first),
      edit: { changes: { [textDocument.uri]: edits } },
    };
  });
}
