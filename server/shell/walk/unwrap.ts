import type { Arg, Wrapper } from './model';
import { optionsOf } from './options';

interface WrapperSyntax {
  valued?: string;
  /** Operands before the command, such as the duration of `timeout`. */
  skips?: number;
  /** Options with which it runs nothing. */
  inert?: string[];
}

const WRAPPERS = new Map<string, WrapperSyntax>([
  ['sudo', { valued: 'u g C D h p R r T t U user group chdir prompt', inert: ['l', 'list', 'v', 'e'] }],
  ['doas', { valued: 'u C' }],
  ['pkexec', { valued: 'user' }],
  ['runuser', { valued: 'u g user group', inert: ['c', 'l'] }],
  ['env', { valued: 'u C unset chdir' }],
  ['command', { inert: ['v', 'V'] }],
  ['builtin', {}],
  ['exec', { valued: 'a' }],
  ['nohup', {}],
  ['setsid', {}],
  ['busybox', {}],
  ['time', { valued: 'f o' }],
  ['nice', { valued: 'n adjustment' }],
  ['ionice', { valued: 'c n' }],
  ['stdbuf', { valued: 'i o e' }],
  ['timeout', { valued: 's k signal kill-after', skips: 1 }],
  ['flock', { valued: 'w E timeout', skips: 1 }],
  ['systemd-run', { valued: 'u p E unit property' }],
  ['xargs', { valued: 'I L n P s d a E max-args max-procs delimiter arg-file' }],
]);

export function programName(text: string): string {
  // `$SUDO` is sudo or nothing.
  if (text.startsWith('$') && /^\$\{(\w*_)?sudo(_?cmd)?\}$/i.test(text)) return 'sudo';
  return text.includes('/') ? text.slice(text.lastIndexOf('/') + 1) : text;
}

export function isSetting({ text }: Arg): boolean {
  return /^[A-Za-z_]\w*=/.test(text);
}

export function wordsOf(arg: Arg): Arg[] {
  if (!/\s/.test(arg.text)) return arg.text ? [arg] : [];
  return (arg.text.match(/\S+/g) ?? []).map((text) => ({ ...arg, text }));
}

/** `xargs` adds what it reads to the command, or puts it in the place of a mark. */
function withInput(command: Arg[], mark: string | undefined, input: Arg): Arg[] {
  const items = wordsOf(input);
  if (mark === undefined) return [...command, ...items];
  return command.map((arg) => {
    if (arg.text === mark) return { ...input, text: input.text.trim() };
    return { ...arg, text: arg.text.replaceAll(mark, () => items[0]?.text ?? mark) };
  });
}

/** Parts `sudo -n env A=1 rm x` into its wrappers and the command that they run. */
export function unwrap(given: Arg[], stdin: Arg | undefined): { wrappers: Wrapper[]; words: Arg[] } {
  const wrappers: Wrapper[] = [];
  for (let words = given; ;) {
    const name = programName(words[0]?.text ?? '');
    const syntax = WRAPPERS.get(name);
    if (!syntax) return { wrappers, words };
    const options = optionsOf(words.slice(1), syntax.valued, true);
    let command = options.operands.slice(syntax.skips);
    while (command[0] && (isSetting(command[0]) || command[0].text === '-')) command = command.slice(1);
    const isInert = options.has(...(syntax.inert ?? [])) || command[0]?.text === '-c';
    if (command.length === 0 || isInert) return { wrappers, words };
    wrappers.push({ name, args: words.slice(1, -command.length) });
    words = name === 'xargs' && stdin ? withInput(command, options.valueOf('I')?.text, stdin) : command;
  }
}
