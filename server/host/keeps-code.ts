import fs from 'node:fs';
import { attempt } from './files';

/** Whether `runBundle` waits to keep this run's compiled code, which it does at exit. */
export function keepsCompiledCode(): boolean {
  return (
    process.listenerCount('exit') > 0 && attempt(() => fs.accessSync(__dirname, fs.constants.W_OK)).error === undefined
  );
}
