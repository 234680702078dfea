import type { Invocation } from '../../../shell/walk/model';

/** What `chattr` or `chflags` does to the immutable flag. */
export function flagChangeOf({ name, args }: Invocation): 'lock' | 'unlock' | undefined {
  const has = (word: RegExp): boolean => args.some(({ text }) => word.test(text));
  if (name === 'chattr') return has(/^-[a-zA-Z]*i[a-zA-Z]*$/) ? 'unlock' : has(/^[+=][a-zA-Z]*i/) ? 'lock' : undefined;
  if (name === 'chflags')
    return has(/^no[us](chg|immutable)/) ? 'unlock' : has(/^[us](chg|immutable)/) ? 'lock' : undefined;
  return undefined;
}
