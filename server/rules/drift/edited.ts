import type { Entry } from '../../map/model';
import { aboutEntry, command, copiesIn } from '../about';
import type { Facts } from '../facts';
import type { Problem, Rule } from '../rule';

export const edited: Rule = {
  id: 'drift/edited',
  level: 'error',
  summary: 'A copy was changed on the host after it was deployed.',
  details:
    'The change is in no commit, and a deploy would wipe it, so `deploy` refuses short of `--force`. Agents edit a ' +
    'deployed `SKILL.md` by design: that is only info.',
  check: (facts) =>
    copiesIn(facts, 'edited').map(({ entry, verdict: { onlyLineEndings, mayBeOld } }) => {
      const doubt = mayBeOld ? ", or is older than this shallow clone's history" : '';
      const message = `${facts.show(entry.dest)} was edited on this host${onlyLineEndings ? ': only line endings differ' : doubt}.`;
      return { ...aboutHostEdit(facts, entry), message };
    }),
};

export function aboutHostEdit(facts: Facts, entry: Entry): Omit<Problem, 'message'> {
  const keep = `Keep the edit with ${command(facts, 'adopt', entry.dest)}`;
  return {
    ...aboutEntry(facts, entry),
    level: entry.editable ? 'info' : undefined,
    remedy: entry.editable ? `${keep}.` : `${keep}, or back it up and overwrite it with \`driftlock deploy --force\`.`,
  };
}
