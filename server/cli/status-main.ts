import path from 'node:path';
import { currentMachine } from '../host/machine';
import { exitWith } from './exit';
import { Output } from './output';
import { plainCallOf } from './plain-call';
import { status } from './status';

async function main(): Promise<number> {
  const { directory, words } = plainCallOf(process.argv.slice(2));
  const machine = currentMachine();
  const out = new Output(words.at(-1)?.endsWith('json') ? 'json' : 'text', machine);
  return status({ directory: path.resolve(directory), machine, out }, [], {});
}

exitWith(main());
