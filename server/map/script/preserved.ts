import { assignmentsOf, forEachCommand, literalOf, type Script } from '../../shell/syntax';

const SPARING = /preserv|keep|spare|protect/i;

/** The literal words of every array with a name like `preserve`, whether or not the script would reach it. */
export function preservedNames(scripts: readonly Script[]): string[] {
  const names = new Set<string>();
  for (const script of scripts) {
    forEachCommand(script, (node) => {
      if (node.type !== 'Command') return;
      for (const assignment of assignmentsOf(node)) {
        if (!SPARING.test(assignment.name) || assignment.value.type !== 'ArrayValue') continue;
        for (const word of assignment.value.elements) {
          const literal = literalOf(word);
          // In `([name]=1)`, the key is the name.
          if (literal) names.add(/^\[(.+)\]=/.exec(literal)?.[1] ?? literal);
        }
      }
    });
  }
  return [...names];
}
