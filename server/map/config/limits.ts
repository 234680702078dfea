import { createScanner } from 'jsonc-parser';

const MAX_NESTING = 100;
/** About 50,000 items of `files`. */
const MAX_TOKENS = 500_000;

/** Found with no tree, which for such a text would fill the stack or the memory. */
export function limitPassedBy(text: string): string | undefined {
  const scanner = createScanner(text, true);
  for (let tokens = 0, depth = 0; scanner.getPosition() < text.length; tokens++) {
    scanner.scan();
    const first = text.charAt(scanner.getTokenOffset());
    depth = Math.max(0, depth + Number(first === '{' || first === '[') - Number(first === '}' || first === ']'));
    if (depth > MAX_NESTING) return `it is nested more than ${MAX_NESTING} deep`;
    if (tokens > MAX_TOKENS) return `it is longer than the limit of ${MAX_TOKENS.toLocaleString('en-US')} JSON tokens`;
  }
  return undefined;
}
