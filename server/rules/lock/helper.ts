import { shellWord } from '../../text/words';
import type { Facts } from '../facts';
import type { Problem, Rule } from '../rule';

export const helper: Rule = {
  id: 'lock/helper',
  level: 'error',
  summary: 'There are lock targets, and the helper is missing, is not executable, or fails `sudo -n HELPER status`.',
  details:
    'Without it a deploy can neither unlock nor relock. Only a command tries sudo, for 5 s, and only on a root-owned ' +
    'script with a `TARGETS` list directly in `/usr/local/sbin` or `/usr/local/bin`. The sudo policy is never read.',
  check(facts) {
    const fault = faultOf(facts);
    return fault ? [{ ...fault, at: facts.map.helper.declaredAt ?? facts.repoPlace, dest: facts.map.helper.path }] : [];
  },
};

function faultOf({ helper: installed, map, show }: Facts): Pick<Problem, 'message' | 'remedy'> | undefined {
  if (!installed) return undefined;
  const name = show(installed.path);
  const install =
    map.helper.source === undefined
      ? 'Run `driftlock helper generate --out DIR`, read what it writes, and run its install.sh as root.'
      : `Read ${show(map.helper.source)}, then install it: \`sudo install -o root -m 755 ${shellWord(show(map.helper.source))} ${shellWord(name)}\`.`;
  const { stat, distrust, answer } = installed;
  if (stat.kind === 'absent') return { message: `The lock helper ${name} is not installed.`, remedy: install };
  if (stat.kind === 'file' && !(stat.mode & 0o111)) {
    return {
      message: `The lock helper ${name} is not executable.`,
      remedy: `Run \`sudo chmod 755 ${shellWord(name)}\`.`,
    };
  }
  if (distrust !== undefined)
    return { message: `The lock helper ${name} is never run, because ${distrust}.`, remedy: install };
  if (answer?.ok !== false) return undefined;
  return {
    message: `\`sudo -n ${shellWord(name)} status\` failed: ${answer.cause}.`,
    remedy: "Allow the helper's verbs for this account with `sudo visudo`.",
  };
}
