import { literalOf, parseWord } from '../../shell/syntax';
import { inDoubleQuotes, shellWord } from '../../text/words';

/** What text stands in: a JSON string, or a shell word's double, single or no quotes. */
export type Quoting = 'json' | '"' | "'" | '';

/** Literal text as it must be written there. */
export function spell(text: string, quoting: Quoting): string {
  if (quoting === 'json') return JSON.stringify(text).slice(1, -1);
  if (quoting === '"') return inDoubleQuotes(text);
  return quoting === "'" ? text.replaceAll("'", "'\\''") : shellWord(text);
}

/** The quote that is open at the end of a part of a shell word. */
export function quoteAfter(part: string): Quoting {
  const open = part.replace(/"(?:\\[^]|[^"\\])*"|'[^']*'|\\[^]|(["'])[^]*/g, (_, quote?: string) => quote ?? '');
  return open.endsWith('"') ? '"' : open.endsWith("'") ? "'" : '';
}

/** A source's word once the path `from` in it is `to`. Undefined where the word does not spell that path out. */
export function withPathChanged(word: string, isJson: boolean, from: string, to: string): string | undefined {
  const quoting = isJson ? 'json' : quoteAfter(word.slice(0, 1));
  const parsed = isJson ? undefined : parseWord(word);
  const literal = isJson ? (JSON.parse(word) as string).trim() : parsed && literalOf(parsed);
  const [, lead = '', path = ''] = /^(\.\/)?([^]*)/.exec(literal ?? '') ?? [];
  if (`${path}/`.startsWith(`${from}/`)) {
    const quote = isJson ? '"' : quoting;
    return quote + spell(lead + to + path.slice(from.length), quoting) + quote;
  }
  // After a variable or an absolute root, or before a variable: "$ROOT/ops/x.py", "ops/$name.py".
  const written = from.replace(/[^\w/]/g, '\\$&');
  const at = new RegExp(`(?<=^|["'/])${written}(?=$|["'/])`).exec(word)?.index;
  if (at === undefined) return undefined;
  const before = word.slice(0, at);
  return before + spell(to, isJson ? 'json' : quoteAfter(before)) + word.slice(at + from.length);
}
