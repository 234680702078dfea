import { copiesIn } from '../about';
import type { Rule } from '../rule';
import { aboutHostEdit } from './edited';

export const conflict: Rule = {
  id: 'drift/conflict',
  level: 'error',
  summary: 'A copy was changed on the host, and its source has moved since that deploy too.',
  details:
    'Each side has something that the other lacks. With no record of the deploy, the committed version nearest to the ' +
    'copy is taken for the one deployed.',
  check: (facts) =>
    copiesIn(facts, 'conflict').map(({ entry }) => ({
      ...aboutHostEdit(facts, entry),
      message: `${facts.show(entry.dest)} was edited on this host, and ${facts.show(entry.source)} has changed since it was deployed.`,
    })),
};
