import type { AgentRule } from './agent-rule';

export const credentialTracked: AgentRule = {
  id: 'agent/credential-tracked',
  level: 'error',
  summary: 'A credential file is tracked by git, or is a deploy source.',
  details:
    'Every clone then has it, and so does the history after it is removed. An env file that holds only settings or ' +
    'placeholders is fine. Answers audit findings P2-2 and P3-3.',
  check: (facts) =>
    facts.exposedCredentials.map(({ at, isTracked }) => ({
      at,
      message: `${facts.show(at.file)} holds credentials and ${isTracked ? 'is tracked by git' : 'is a deploy source'}.`,
      remedy: isTracked
        ? 'Revoke them, take the file out with `git rm --cached`, commit that, and add it to .gitignore.'
        : 'Take it out of the map, and give each host its own.',
    })),
};
