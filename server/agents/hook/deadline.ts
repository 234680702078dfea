import { Script } from 'node:vm';
import { codeOf } from '../../host/errors';

const MAX_SECONDS = 2;
const WORK = 'driftlockWork';

/** Deep nesting or a wide glob must not keep an agent waiting. Only a script's timeout can stop synchronous code. */
export function inTime<T>(work: () => T): T {
  Reflect.set(globalThis, WORK, work);
  try {
    return new Script(`${WORK}()`).runInThisContext({ timeout: MAX_SECONDS * 1000 }) as T;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`the command could not be read within the limit of ${MAX_SECONDS} s`);
  }
}
