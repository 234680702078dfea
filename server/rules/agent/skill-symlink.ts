import type { AgentRule } from './agent-rule';

export const skillSymlink: AgentRule = {
  id: 'agent/skill-symlink',
  level: 'info',
  summary: 'There is a symbolic link under `skills/`.',
  details:
    'Hermes leaves links out when it copies skills into a sandbox, so the skill works on the host and fails there. ' +
    'Answers audit finding P3-8.',
  check: (facts) =>
    facts.skillLinks.map((file) => ({
      at: { file },
      message: `${facts.show(file)} is a link, which sandboxes skip.`,
      remedy: 'Put a copy in its place.',
    })),
};
