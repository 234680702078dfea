import { printable, messageOf } from '../text/words';
import { runProgram } from './program';

// A closed pipe or terminal must not end a deploy before it has relocked.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

runProgram(process.argv.slice(2)).then(
  (exitCode) => (process.exitCode = exitCode),
  (error: unknown) => {
    process.stderr.write(`driftlock: ${printable(messageOf(error))}\n`);
    process.exitCode = 2;
  },
);
