import { aboutDeclaration } from '../about';
import type { Rule } from '../rule';

export const destConflict: Rule = {
  id: 'map/dest-conflict',
  level: 'error',
  summary: 'Two sources have one dest.',
  details:
    'The later one overwrites the earlier. Dests count as one where links lead them to the same place, and where they ' +
    'differ by letter case alone, which macOS ignores.',
  check: (facts) =>
    facts.map.clashes
      .filter(({ kind }) => kind === 'conflict')
      .map(({ entry, first }) => {
        const { show } = facts;
        const spelling = entry.dest === first.dest ? '' : `, also known as ${show(first.dest)}`;
        return {
          ...aboutDeclaration(facts, entry),
          related: first.declaredAt && [{ at: first.declaredAt, label: 'The other entry' }],
          message: `${show(entry.source)} and ${show(first.source)} are both deployed to ${show(entry.dest)}${spelling}.`,
          remedy: 'Give one of them another dest, or remove it.',
        };
      }),
};
