import { groupBy } from '../../text/collections';
import { aboutDeclaration } from '../about';
import type { Rule } from '../rule';

export const sourceMissing: Rule = {
  id: 'map/source-missing',
  level: 'error',
  summary: 'An entry names a source that is not in the repo.',
  details:
    'Register scripts skip such a line silently, so the old copy stays for good. Where git saw a rename, the finding ' +
    'gives the new path.',
  check(facts) {
    const missing = facts.copies.filter(({ entry }) => {
      const status = facts.sources.get(entry.source)?.status;
      // A file that was only found below a directory is named by no line that could be corrected.
      return status === 'absent' || (status === 'deleted' && entry.sourceAt !== undefined);
    });
    return [...groupBy(missing, ({ entry }) => entry.sourceAt ?? entry).values()].map(([{ entry }]) => {
      const renamed = facts.renamed.get(entry.source);
      const name = facts.show(entry.source);
      const subject = aboutDeclaration(facts, entry);
      return {
        ...subject,
        at: entry.sourceAt ?? subject.at,
        message: renamed ? `${name} was renamed to ${facts.show(renamed)}.` : `${name} does not exist in the repo.`,
        remedy: renamed ? `Change the source to ${facts.show(renamed)}.` : 'Correct the path, or remove the entry.',
      };
    });
  },
};
