import type { Header } from '../../content/header';
import { memoizeWeakly } from '../../base/collections';
import { wholeLine, wholeLines } from '../../base/place';
import type { Facts } from '../facts';
import type { Problem, Rule } from '../rule';

export const inSource: Rule = {
  id: 'header/in-source',
  level: 'error',
  summary: 'A source carries a SOURCE header.',
  details: 'A deployed copy was pasted back into the repo. The next deploy would add a second header.',
  check: ({ sources, root, show }) =>
    headersIn(sources).map(([source, header]) => ({
      ...pastedHeader(`${root}/${source}`, show(source), header),
      source,
    })),
};

const headersIn = memoizeWeakly((sources: Facts['sources']) => {
  const headers: [string, Header][] = [];
  sources.forEach(({ header }, source) => header && headers.push([source, header]));
  return headers;
});

export function pastedHeader(file: string, name: string, header: Header): Problem {
  return {
    at: wholeLine(file, header.line),
    message: `${name} carries a SOURCE header, which belongs on deployed copies only.`,
    remedy: "Remove the header's three lines.",
    fix: { title: 'Remove the header', edits: [{ range: wholeLines(header.line, header.line + 2), text: '' }] },
  };
}
