import { aboutEntry, command, copiesIn, errorIfLocked, lacksSource } from '../about';
import type { Rule } from '../rule';

export const unreviewed: Rule = {
  id: 'drift/unreviewed',
  level: 'warning',
  summary: 'A copy equals work that no commit holds.',
  details:
    'It was deployed from a dirty working tree, so the host runs code that nobody else can see. An error for a locked entry.',
  check: (facts) =>
    copiesIn(facts, 'unreviewed')
      .filter((copy) => !lacksSource(facts, copy))
      .map(({ entry, verdict: { stillInTree } }) => ({
        ...aboutEntry(facts, entry),
        level: errorIfLocked(entry),
        message: `${facts.show(entry.dest)} holds a version of ${facts.show(entry.source)} that is not committed.`,
        remedy: stillInTree
          ? 'Commit the source, or revert it and deploy.'
          : `Read it with ${command(facts, 'diff', entry.dest)}; \`driftlock deploy\` backs it up and restores HEAD.`,
      })),
};
