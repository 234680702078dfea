import type { Rule } from '../rule';

export const interrupted: Rule = {
  id: 'drift/interrupted',
  level: 'error',
  summary: 'A deploy did not finish.',
  details:
    'Its process was killed, or the power failed. Each copy is wholly old or wholly new, but they may be a mix, and ' +
    'the locks may be off. The next command that changes the host undoes it first.',
  check: ({ isInterrupted, repoPlace }) =>
    isInterrupted
      ? [
          {
            at: repoPlace,
            message: 'A deploy on this host was interrupted, so copies may be a mix of old and new.',
            remedy: 'Run `driftlock deploy`, or undo it with `driftlock doctor --fix`.',
          },
        ]
      : [],
};
