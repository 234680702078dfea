import type { Arg } from './model';

export interface Options {
  operands: Arg[];
  /** By any of its spellings: `has('r', 'recursive')`. */
  has(...names: string[]): boolean;
  valueOf(...names: string[]): Arg | undefined;
}

/**
 * Reads options as getopt does: bundled, abbreviated, in any order. `valued` names, between spaces, those that take a
 * value. With `stopsAtOperand`, all that follows the first operand is an operand too.
 */
export function optionsOf(args: readonly Arg[], valued = '', stopsAtOperand = false): Options {
  const takesValue = valued.split(' ');
  const given: { name: string; isLong: boolean; value: Arg | undefined }[] = [];
  const operands: Arg[] = [];
  let isPastOptions = false;
  for (let index = 0, arg = args[0]; arg; arg = args[++index]) {
    const { text } = arg;
    if (isPastOptions || !/^-./.test(text)) {
      operands.push(arg);
      isPastOptions ||= stopsAtOperand;
    } else if (text === '--') isPastOptions = true;
    else if (text.startsWith('--')) {
      const [, name = '', inline] = /^--([^=]*)(?:=([^]*))?$/.exec(text) ?? [];
      const next = inline === undefined && takesValue.includes(name) ? args[++index] : undefined;
      given.push({ name, isLong: true, value: inline === undefined ? next : { ...arg, text: inline } });
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = text.charAt(at);
        const rest = text.slice(at + 1);
        const value = takesValue.includes(name) ? (rest ? { ...arg, text: rest } : args[++index]) : undefined;
        given.push({ name, isLong: false, value });
        if (value) break;
      }
    }
  }
  const find = (names: string[]): (typeof given)[number] | undefined =>
    given.findLast(({ name, isLong }) =>
      names.some((known) => known === name || (isLong && name.length > 2 && known.startsWith(name))),
    );
  return { operands, has: (...names) => find(names) !== undefined, valueOf: (...names) => find(names)?.value };
}
