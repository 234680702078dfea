/** Reads a shell command. Nothing is run, and no script that it names is opened. */
import path from 'node:path';
import { checkCommand } from '../../rules/script/check-command';
import { changesOf } from '../../rules/script/reading/changes';
import { flagChangeOf } from '../../rules/script/reading/flags';
import { parseTolerantly } from '../../shell/recovery';
import { walkShell } from '../../shell/walk';
import type { Arg, Invocation } from '../../shell/walk/model';
import { optionsOf } from '../../shell/walk/options';
import { programOf } from '../../shell/walk/programs';
import { unique } from '../../text/collections';
import type { Decision, Touch } from './model';
import { withVariables, type Surroundings } from './names';
import { expandOperand } from './operands';
import { patchedFiles } from './patch';
import { TRANSFERS, transfersOf } from './transfers';

export function touchesOfCommand(command: string, given: Surroundings): Touch[] {
  const { invocations } = walkShell(parseTolerantly(command));
  // The walk writes `${_found}` for the `*` of a loop, which takes every match, and for what `find` picks.
  const _found = invocations.some(({ name }) => name === 'find') ? undefined : '*';
  const at = { ...given, machine: { ...given.machine, env: { ...given.machine.env, _found } } };
  const remote = invocations.flatMap((by) => (by.name === 'ssh' ? (programOf(by)?.code?.span ?? []) : []));
  return invocations
    .filter(({ isUncalled, span }) => !isUncalled && !remote.some((it) => it.start <= span.start && span.end <= it.end))
    .map((by) => asStarted(by, at))
    .flatMap((by) => [
      ...by.outputs.flatMap(({ text }) => touching('write', expandOperand(text, by.directory, at))),
      ...(by.callsFunction ? [] : touchesOfProgram(by, at)),
    ]);
}

/** `cd` takes `..` by the letter, and a program by the disk. The shell expands the tilde in dd's `of=~/`. */
function asStarted(by: Invocation, at: Surroundings): Invocation {
  const directory = withVariables(by.directory, at);
  const isKnown = directory.startsWith('/') && !directory.includes('${');
  return {
    ...by,
    directory: isKnown ? at.disk.real(path.resolve(directory)) : by.directory,
    args: by.args.map((arg) => ({ ...arg, text: arg.text.replace(/^of=~\//, 'of=${HOME}/') })),
  };
}

function touching(how: Touch['how'], files: readonly string[], isRecursive = false): Touch[] {
  return files.map((file) => ({ how, path: path.resolve(file), isRecursive }));
}

function touchesOfProgram(by: Invocation, at: Surroundings): Touch[] {
  const { name, args, directory, stdin } = by;
  const expand = ({ text }: Pick<Arg, 'text'>): string[] => expandOperand(text, directory, at);
  if (TRANSFERS.test(name)) return transfersOf(by, expand, at.disk);
  const options = optionsOf(args);
  if (flagChangeOf(by) === 'unlock') return touching('unlock', options.operands.flatMap(expand), options.has('R'));
  if (name === 'rm') {
    // With a final slash, a link stands for its directory.
    const files = options.operands
      .flatMap(expand)
      .map((file) => (file.endsWith('/') ? at.disk.real(path.resolve(file)) : file));
    return touching('remove', files, options.has('r', 'R', 'recursive'));
  }
  if (name === 'patch') {
    const patching = optionsOf(args, 'i o p d r F B z input output strip directory');
    const file = patching.valueOf('o', 'output') ?? patching.operands[0];
    return file && !patching.has('dry-run') ? touching('write', expand(file)) : [];
  }
  if (name === 'apply_patch') {
    const patched = patchedFiles((args[0] ?? stdin)?.text ?? '');
    return patched.flatMap(({ how, path: text }) => touching(how, expand({ text })));
  }
  // An edit in place puts a new file where a link was.
  const replaces = /^(g?sed|perl)$/.test(name) && !options.has('follow-symlinks');
  return changesOf({ ...by, outputs: [] }).flatMap(({ how, path: text }) => {
    if (how === 'chmod' || how === 'chown') return [];
    const files = expand({ text });
    return [...touching(how === 'remove' ? how : 'write', files), ...(replaces ? touching('replace', files) : [])];
  });
}

/** What the `script/` rules have against a command. Their sentences never quote a secret. */
export function questionAbout(command: string): Decision | undefined {
  const hits = checkCommand(command).hits.filter(({ level, only }) => level !== 'info' && only !== 'root-copy');
  const sentences = unique(hits.map(({ rule, message }) => `${rule}: ${message}`)).slice(0, 5);
  return hits.length > 0
    ? { answer: 'ask', reason: `Driftlock flags this command. ${sentences.join(' ')}` }
    : undefined;
}
