import fs from 'node:fs';
import { Script } from 'node:vm';

/**
 * Runs a bundle as `scripts/build.ts` wraps it. Its compiled code is kept once for each kind of use, beside the bundle,
 * where it deserves the same trust. Where that directory is read-only, each run compiles.
 */
export function runBundle(bundle: string, use: string): void {
  // V8 itself compares only its version and the source's length.
  const cache = `${bundle}.${use}.${process.versions.v8}.${fs.statSync(bundle).ctimeMs}.cache`;
  const kept = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const cachedData = kept?.length ? kept : undefined;
  const script = new Script(fs.readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  const willKeepCode = (!cachedData || script.cachedDataRejected === true) && isWritable(__dirname);
  if (willKeepCode) {
    const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
    const flags = cachedDataVersionTag();
    // At exit the script holds the functions that were called. A failure calls too few, and a first run, which fills
    // other caches, too many: it leaves only an empty mark. V8 would reject code that was saved under other flags.
    process.on('exit', (exitCode) => {
      if (exitCode < 2 && cachedDataVersionTag() === flags) keep(cache, () => (kept ? script.createCachedData() : ''));
    });
  }
  const start = script.runInThisContext() as (...scope: unknown[]) => void;
  start(require, { exports: {} }, __filename, __dirname, willKeepCode);
}

function isWritable(directory: string): boolean {
  try {
    fs.accessSync(directory, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function keep(cache: string, content: () => Buffer | string): void {
  const staged = `${cache}.${process.pid}`;
  try {
    fs.writeFileSync(staged, content(), { mode: 0o644, flush: true });
    fs.renameSync(staged, cache);
  } catch {
    // A cache that can't be kept only costs time.
    if (fs.existsSync(staged)) fs.rmSync(staged);
  }
}
