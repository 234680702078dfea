import { exitWith } from './exit';
import { runProgram } from './program';

exitWith(runProgram(process.argv.slice(2)));
