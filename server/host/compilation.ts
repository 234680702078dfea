/** Given by `runBundle`, and unset where the code runs from its sources. */
declare const willKeepCode: boolean | undefined;

/** Whether this run's compiled code is to be kept, at exit. */
export function isKeepingCode(): boolean {
  return typeof willKeepCode === 'boolean' && willKeepCode;
}

/**
 * For a command that passes once through much code. V8 would spend longer on inlining than the result saves, and on a
 * small host it takes that time from the command. Call it late: Node's own modules load slower under a changed flag.
 */
export function compileSparingly(): void {
  // Code that was compiled under a changed flag can't be kept.
  if (!isKeepingCode()) process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
}
