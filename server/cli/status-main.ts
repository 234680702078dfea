import path from 'node:path';
import { openRepo } from '../host/git/repo';
import { currentMachine } from '../host/machine';
import { exitWith } from './exit';
import { plainCallOf } from './plain-call';

async function main(): Promise<number> {
  const { directory: given, words } = plainCallOf(process.argv.slice(2));
  const [directory, machine] = [path.resolve(given), currentMachine()];
  // Git answers while the rest is loaded.
  const opening = openRepo(directory, machine.env);
  const [{ status }, { Output }, { Inspector }] = await Promise.all([
    import('./status'),
    import('./output'),
    import('../engine/inspector'),
  ]);
  const out = new Output(words.at(-1)?.endsWith('json') ? 'json' : 'text', machine);
  return status({ directory, machine, out, inspector: new Inspector(directory, machine, opening) }, [], {});
}

exitWith(main());
