import type { Arg } from './model';

const IS_OPTION = /^-./;

interface Option {
  name: string;
  isLong: boolean;
  value: Arg | undefined;
}

export class Options {
  constructor(
    readonly operands: Arg[],
    private readonly given: readonly Option[],
  ) {}

  /** By any of its spellings: `has('r', 'recursive')`. */
  has(...names: string[]): boolean {
    return this.find(names) !== undefined;
  }

  valueOf(...names: string[]): Arg | undefined {
    return this.find(names)?.value;
  }

  private find(names: string[]): Option | undefined {
    return this.given.findLast(({ name, isLong }) =>
      names.some((known) => known === name || (isLong && name.length > 2 && known.startsWith(name))),
    );
  }
}

/**
 * Reads options as getopt does: bundled, abbreviated, in any order. `valued` names, between spaces, those that take a
 * value. With `stopsAtOperand`, all that follows the first operand is an operand too.
 */
export function optionsOf(args: readonly Arg[], valued = '', stopsAtOperand = false): Options {
  const takesValue = (name: string): boolean => valued.includes(name) && valued.split(' ').includes(name);
  const given: Option[] = [];
  const operands: Arg[] = [];
  let isPastOptions = false;
  for (let index = 0, arg = args[0]; arg; arg = args[++index]) {
    const { text } = arg;
    if (isPastOptions || !IS_OPTION.test(text)) {
      operands.push(arg);
      isPastOptions ||= stopsAtOperand;
    } else if (text === '--') isPastOptions = true;
    else if (text.startsWith('--')) {
      const [, name = '', inline] = /^--([^=]*)(?:=([^]*))?$/.exec(text) ?? [];
      const next = inline === undefined && takesValue(name) ? args[++index] : undefined;
      given.push({ name, isLong: true, value: inline === undefined ? next : { ...arg, text: inline } });
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = text.charAt(at);
        const rest = text.slice(at + 1);
        const value = takesValue(name) ? (rest ? { ...arg, text: rest } : args[++index]) : undefined;
        given.push({ name, isLong: false, value });
        if (value) break;
      }
    }
  }
  return new Options(operands, given);
}
