import { aboutEntry, copiesIn, errorIfLocked, howFarBehind, RUN_DEPLOY } from '../about';
import type { Rule } from '../rule';

export const behind: Rule = {
  id: 'drift/behind',
  level: 'warning',
  summary: 'A copy equals an earlier committed version of its source.',
  details: 'The host runs old code. Nothing is lost by deploying. An error for a locked entry.',
  check: (facts) =>
    copiesIn(facts, 'behind').map(({ entry, verdict }) => ({
      ...aboutEntry(facts, entry),
      level: errorIfLocked(entry),
      message: `${facts.show(entry.dest)} is ${howFarBehind(verdict)} ${facts.show(entry.source)}.`,
      remedy: RUN_DEPLOY,
    })),
};
