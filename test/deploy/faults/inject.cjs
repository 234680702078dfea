// Preloaded into the real CLI. It numbers each change to the disk and each call of sudo, and at FAULT_STEP does FAULT.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const { FAULT, FAULT_STEP, FAULT_PATH } = process.env;
const { appendFileSync, mkdirSync, writeSync } = fs;
let steps = 0;
let isNested = false;

/** Tells whether this step must fail. */
function step(name, args) {
  const isChosen = FAULT_PATH
    ? name === FAULT_STEP && args[1] === FAULT_PATH && ++steps === 1
    : ++steps === Number(FAULT_STEP);
  if (!isChosen) return false;
  writeSync(2, `fault at ${name}\n`);
  if (FAULT.startsWith('SIG')) process.kill(process.pid, FAULT);
  if (FAULT === 'edit') appendFileSync(FAULT_PATH, '# at the last moment\n');
  if (FAULT === 'fill') {
    mkdirSync(FAULT_PATH);
    appendFileSync(`${FAULT_PATH}/theirs.txt`, '# at the last moment\n');
  }
  return FAULT.startsWith('E');
}

function failure() {
  return Object.assign(new Error(FAULT), { code: FAULT, errno: -require('node:os').constants.errno[FAULT] });
}

function wrap(owner, name, fail, counts = () => true) {
  const original = owner[name];
  owner[name] = (...args) => {
    if (isNested || !counts(args)) return original(...args);
    isNested = true;
    try {
      return step(name, args) ? fail(args, original) : original(...args);
    } finally {
      isNested = false;
    }
  };
}

const throwing = () => {
  throw failure();
};
for (const verb of [
  'mkdir',
  'writeFile',
  'appendFile',
  'fchmod',
  'chmod',
  'symlink',
  'link',
  'rename',
  'rm',
  'rmdir',
]) {
  wrap(fs, `${verb}Sync`, throwing);
}
wrap(fs, 'openSync', throwing, ([, flags]) => flags === 'wx');
wrap(fs, 'fsync', ([, done]) => setImmediate(done, failure()));
wrap(fs.promises, 'copyFile', () => Promise.reject(failure()));
wrap(
  childProcess,
  'spawn',
  ([, , options], spawn) => spawn('false', [], options),
  ([program]) => program === 'sudo',
);
