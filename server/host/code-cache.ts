import fs from 'node:fs';
import { Script } from 'node:vm';

/**
 * Runs a bundle as `scripts/build.ts` wraps it. Its compiled code is kept beside it, where it deserves the same trust as the bundle, once for
 * each kind of use. Where that directory is read-only, each run compiles.
 */
export function runBundle(bundle: string, use: string): void {
  // V8 itself compares only its version and the source's length.
  const cache = `${bundle}.${use}.${process.versions.v8}.${fs.statSync(bundle).ctimeMs}.cache`;
  const kept = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const cachedData = kept?.length ? kept : undefined;
  const script = new Script(fs.readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
    const flags = cachedDataVersionTag();
    // At exit the script holds the functions that were called. A failure calls too few, and a first run, which fills
    // other caches, too many: it leaves only an empty mark. V8 would reject code that was saved under other flags.
    process.on('exit', (exitCode) => {
      if (exitCode < 2 && cachedDataVersionTag() === flags) keep(cache, () => (kept ? script.createCachedData() : ''));
    });
  }
  (script.runInThisContext() as (...scope: unknown[]) => void)(require, { exports: {} }, __filename, __dirname);
}

function keep(cache: string, content: () => Buffer | string): void {
  const staged = `${cache}.${process.pid}`;
  try {
    fs.accessSync(__dirname, fs.constants.W_OK);
    fs.writeFileSync(staged, content(), { mode: 0o644, flush: true });
    fs.renameSync(staged, cache);
  } catch {
    // A cache that can't be kept only costs time.
    if (fs.existsSync(staged)) fs.rmSync(staged);
  }
}
