import { aboutEntry, copiesIn } from '../about';
import type { Rule } from '../rule';

export const wrongType: Rule = {
  id: 'drift/wrong-type',
  level: 'error',
  summary: 'A directory or special file stands where a copy belongs, or anything but a link where a link belongs.',
  details: 'It is not read.',
  check: (facts) =>
    copiesIn(facts, 'wrong-type').map(({ entry, verdict }) => ({
      ...aboutEntry(facts, entry),
      message: `${facts.show(entry.dest)} is a ${verdict.found}, where a ${entry.link ? 'link to' : 'copy of'} ${facts.show(entry.source)} belongs.`,
      remedy: 'Move it out of the way, then run `driftlock deploy`.',
    })),
};
