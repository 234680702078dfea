/** Commands that run the command after their options, with those of their options that take a value. */
const WRAPPERS = new Map([
  ['sudo', /^-[A-Za-z]*[ugCDhpRT]$/],
  ['doas', /^-[uC]$/],
  ['env', /^-[uC]$/],
  ['command', /^$/],
  ['builtin', /^$/],
  ['nohup', /^$/],
]);

export function isWrapper(name: string): boolean {
  return WRAPPERS.has(name);
}

/** The index of the word that names the real command in `sudo -n env A=1 chmod …`. Unknown words are undefined. */
export function commandIndex(words: readonly (string | undefined)[]): number {
  let index = 0;
  for (let takesValue = WRAPPERS.get(words[0] ?? ''); takesValue; takesValue = WRAPPERS.get(words[index] ?? '')) {
    if (words[index] === 'command' && /^-[vV]$/.test(words[index + 1] ?? '')) break;
    for (index++; /^-|^\w+=/.test(words[index] ?? ''); index++) if (takesValue.test(words[index] ?? '')) index++;
  }
  return index;
}
