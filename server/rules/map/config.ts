import type { MapError } from '../../map/model';
import type { Problem, Rule } from '../rule';

export const config: Rule = {
  id: 'map/config',
  level: 'error',
  summary: '`driftlock.json` is invalid.',
  details:
    'The finding sits on the key, and offers the nearest valid one. The invalid part is left out and the rest stays in ' +
    'force. Orphans are not looked for until it is mended.',
  check: ({ map }) => map.configErrors.map(configProblem),
};

export function configProblem({ at, message, remedy = 'Correct it there.', correction }: MapError): Problem {
  const [range, text] = [correction?.at.range, JSON.stringify(correction?.word)];
  const fix = range && { title: `Change to ${text}`, edits: [{ range, text }] };
  return { at, message: `driftlock.json is invalid: ${message}.`, remedy, fix };
}
