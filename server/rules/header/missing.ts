import { headerNeeds } from '../../drift/header-origin';
import { aboutEntry, copiesIn } from '../about';
import type { Rule } from '../rule';

export const missing: Rule = {
  id: 'header/missing',
  level: 'warning',
  summary: "A `.sh` or `.py` copy that should carry the SOURCE header doesn't.",
  details:
    'Without it, nothing tells an agent that opens the copy to edit the source instead. A script that writes no ' +
    'headers at all is left in peace.',
  check(facts) {
    const needsHeader = headerNeeds(facts.map, facts.copies);
    return copiesIn(facts, 'in-sync')
      .filter(({ entry, header }) => !header && needsHeader(entry))
      .map(({ entry }) => ({
        ...aboutEntry(facts, entry),
        message: `${facts.show(entry.dest)} has no SOURCE header.`,
        remedy: 'Run `driftlock deploy --builtin`.',
      }));
  },
};
