import { isSetting } from '../../shell/walk/unwrap';
import type { Lint } from '../lint';
import { commandsOf, distinct, isUnderSudo } from './reading/walks';

export const sudoEnv: Lint = {
  id: 'script/sudo-env',
  level: 'warning',
  summary: 'A script runs `sudo VAR=… command`, which a restricted grant refuses.',
  details:
    'Unless the grant is for `ALL` or has `SETENV`, sudo refuses to set the variable and the command never runs. In a cron job that failure is easily missed. Arguments are the channel that sudo leaves open.',
  lint: (file) =>
    distinct(
      commandsOf(file)
        .filter(isUnderSudo)
        .flatMap(({ wrappers }) =>
          wrappers.flatMap(({ name, args }) => (name === 'sudo' && args.find(isSetting)) || []),
        )
        .map(({ text, span }) => ({
          span,
          message: `sudo refuses to set ${text.slice(0, Math.min(text.indexOf('='), 32))} under a restricted grant.`,
          remedy: 'Pass the value as an argument of the command.',
        })),
    ),
};
