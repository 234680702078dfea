/** What `cp`, `mv`, `install`, `ln`, `rsync` and `scp` would overwrite. That depends on which of their operands are directories. */
import path from 'node:path';
import type { Disk } from '../../host/disk';
import type { Arg, Invocation } from '../../shell/walk/model';
import { optionsOf, type Options } from '../../shell/walk/options';
import type { Touch } from './model';
import { isDirectory } from './names';

export const TRANSFERS = /^g?(cp|mv|install|ln|rsync|scp)$/;

const VALUED: Record<string, string> = {
  rsync: 'e f rsh exclude include filter exclude-from include-from files-from chmod chown',
  scp: 'c F i J l o P S',
  install: 't S target-directory m o g mode owner group',
};
const REMOTE = /^[^/]*:/;

export function transfersOf({ name, args }: Invocation, expand: (arg: Arg) => string[], disk: Disk): Touch[] {
  const program = name.replace(/^g/, '');
  const options = optionsOf(args, VALUED[program] ?? 't S target-directory');
  if (overwritesNothing(program, options)) return [];
  const given = [...options.operands];
  const named = options.valueOf('t', 'target-directory');
  const last = named ?? (given.length > 1 ? given.pop() : undefined);
  if (!last) return [];
  const dest = /rsync|scp/.test(program) && REMOTE.test(last.text) ? undefined : expand(last).at(-1);
  // Of a source in an unknown directory, the name still tells what it would overwrite.
  const sources = given.flatMap((arg) => (expand(arg).length > 0 ? expand(arg) : arg.text));
  const removals = program === 'mv' || options.has('remove-source-files') ? given.flatMap(expand) : [];
  const moved = removals.map((file): Touch => ({ how: 'remove', path: path.resolve(file), isRecursive: true }));
  if (dest === undefined) return moved;

  const to = path.resolve(dest);
  const isExact =
    program !== 'rsync' &&
    (options.has('T', 'no-target-directory') ||
      (program === 'ln' && options.has('n', 'h', 'no-dereference') && disk.stat(to).kind === 'link'));
  const descends = /cp|rsync/.test(program) && options.has('r', 'R', 'a', 'recursive', 'archive');
  const how = program.endsWith('cp') ? 'write' : 'replace';
  const written = sources.flatMap((source): Touch[] => {
    const isContents = source.endsWith('/.') || (program === 'rsync' && source.endsWith('/'));
    const target = !isExact && !isContents && isDirectory(disk, to) ? path.join(to, path.basename(source)) : to;
    const from = path.resolve(source);
    if (program === 'mv' || program === 'ln' || !isDirectory(disk, from)) return [{ how, path: target }];
    if (!descends) return [];
    // Which files rsync's filters leave alone is not worked out.
    if (options.has('exclude', 'exclude-from', 'filter', 'f', 'files-from')) return [];
    if (args.some(({ text }) => text.startsWith('--del')))
      return [{ how: 'remove', path: disk.real(target), isRecursive: true }];
    return overlapOf(disk, from, target).map((file) => ({ how, path: file }));
  });
  return [...moved, ...written];
}

function overwritesNothing(program: string, options: Options): boolean {
  if (program === 'rsync') return options.has('n', 'dry-run', 'list-only', 'ignore-existing');
  if (program === 'install') return options.has('d', 'directory');
  return program === 'ln' ? !options.has('f', 'force', 'b', 'backup') : options.has('n', 'no-clobber');
}

/** The files below `to` that have a namesake below `from`. */
function overlapOf(disk: Disk, from: string, to: string): string[] {
  const present = new Set(disk.list(to).value);
  return (disk.list(from).value ?? [])
    .filter((name) => present.has(name))
    .flatMap((name) =>
      disk.stat(`${from}/${name}`).kind === 'directory'
        ? overlapOf(disk, `${from}/${name}`, `${to}/${name}`)
        : `${to}/${name}`,
    );
}
