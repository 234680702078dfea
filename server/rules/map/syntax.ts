import path from 'node:path';
import type { MapError } from '../../map/model';
import type { Problem, Rule } from '../rule';

export const syntax: Rule = {
  id: 'map/syntax',
  level: 'error',
  summary: "The register script or the lock helper doesn't parse.",
  details: 'The entries on other lines are still checked. Orphans are not looked for, and `deploy` refuses to run it.',
  check: ({ map }) => map.syntaxErrors.map(syntaxProblem),
};

export function syntaxProblem({ at, message, remedy = 'Finish or correct this line.' }: MapError): Problem {
  return {
    at,
    message: `${path.basename(at.file)} can't be read: ${message.replace(/\.$/, '')}.`,
    remedy,
  };
}
