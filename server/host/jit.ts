/** Given by the launcher. Code that was compiled under a changed flag can't be kept. */
declare const willKeepCode: boolean;

/**
 * For a command that passes once through much code. V8 would spend longer on inlining than the result saves, and on a
 * small host it takes that time from the command. Call it late: Node's own modules load slower under a changed flag.
 */
export function compileSparingly(): void {
  if (!willKeepCode) process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
}
