import { posix } from 'node:path';
import { unique } from '../../text/collections';
import type { Lint } from '../lint';
import { grantsOf } from './grants';

function stemOf(path: string): string {
  return posix.parse(path).name.replace(/^\d+[-_]/, '');
}

export const split: Lint = {
  id: 'sudoers/split',
  level: 'warning',
  summary: 'A policy file grants one helper, and says that it is installed under the name of that helper.',
  details:
    'With a file for each helper, no one place shows what the agent may do, and a stale file keeps its grant after the helper is gone. Keep all grants in one file. The name is taken from a comment that gives its path in `/etc/sudoers.d`.',
  lint(file) {
    const grants = grantsOf(file);
    const [helper, ...others] = unique(grants.map(({ program }) => stemOf(program)));
    const installedAs = /^#(?!include).*?(\/etc\/sudoers\.d\/[\w-]+)/m.exec(file.text)?.[1];
    if (!grants[0] || others.length > 0 || installedAs === undefined || stemOf(installedAs) !== helper) return [];
    const remedy = 'Move these grants into the one policy file that holds the others.';
    return [{ span: grants[0].span, message: 'this is a policy file for one helper alone.', remedy }];
  },
};
