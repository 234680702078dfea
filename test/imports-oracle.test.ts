import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scenario } from './support/scenario';

const LAYOUTS = 80;
const DIRECTORIES = ['bin', 'bin/sub', 'lib'];

/** Ways to put `lib` on the search path. `@` stands for the name of the layout. */
const PATH_CHANGES = [
  '',
  'sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "lib"))',
  'sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "lib"))',
  'TOP = Path(__file__).parents[1]\nfor at in (TOP / "bin", f"{TOP}/lib"):\n    sys.path.insert(0, str(at))',
  'sys.path[:0] = [os.path.expanduser("~/out/@/lib")]',
  'import setup_@\nsetup_@.extend()',
];
const SETUP = 'import sys, pathlib\ndef extend():\n    sys.path.append(str(pathlib.Path.home() / "out/@/lib"))\n';

/** A module `mod_@` or a package `kit_@`, and how the script asks for it. */
const SHAPES = [
  { statement: 'import mod_@', files: { 'mod_@.py': '' } },
  { statement: 'from mod_@ import X', files: { 'mod_@.py': 'import peer_@\nX = 1', 'peer_@.py': 'import mod_@' } },
  { statement: 'from kit_@ import X', files: { 'kit_@/__init__.py': 'from .a import X', 'kit_@/a.py': 'X = 1' } },
  { statement: 'from kit_@ import a', files: { 'kit_@/__init__.py': '', 'kit_@/a.py': '' } },
  { statement: 'import kit_@.a as a', files: { 'kit_@/a.py': 'from . import b', 'kit_@/b.py': '' } },
];
const SETTINGS = [
  (change: string, statement: string) => `${change}\n${statement}`,
  (change: string, statement: string) => `${statement}\n${change}`,
  (change: string, statement: string) => `def main():\n    ${statement}\n${change}\nmain()`,
];

const layout = fc.record({
  change: fc.constantFrom(...PATH_CHANGES),
  shape: fc.constantFrom(...SHAPES),
  setting: fc.constantFrom(...SETTINGS),
  scriptDest: fc.constantFrom('bin', 'bin', 'bin/sub'),
  moduleSource: fc.constantFrom(...DIRECTORIES),
  moduleDest: fc.constantFrom('bin', 'lib', ...DIRECTORIES),
  fates: fc.array(fc.constantFrom(...Array(6).fill('kept'), 'left out', 'renamed'), { minLength: 2, maxLength: 2 }),
});

test(`the import rule agrees with python3 on ${LAYOUTS} generated layouts`, async () => {
  const host = new Scenario();
  const entries: { source: string; dest: string }[] = [];
  const scripts = fc.sample(layout, { seed: 4, numRuns: LAYOUTS, unbiased: true }).map((sample, i) => {
    const own = (text: string) => text.replaceAll('@', `n${i}`);
    const add = (source: string, text: string, dest?: string) => {
      host.write(own(`@/${source}`), own(`${text}\n`));
      if (dest) entries.push({ source: own(`@/${source}`), dest: own(`~/out/@/${dest}`) });
    };
    const { change, shape, setting, scriptDest, moduleSource, moduleDest, fates } = sample;
    const body = setting(change, shape.statement);
    add('bin/main.py', `import os, sys\nfrom pathlib import Path\n${body}`, `${scriptDest}/run-it.py`);
    if (change.includes('setup')) add('bin/setup_@.py', SETUP, `${scriptDest}/setup_@.py`);
    Object.entries(shape.files).forEach(([file, text], k) => {
      const name = fates[k] === 'renamed' ? `${path.dirname(file)}/other${k}.py` : file;
      add(`${moduleSource}/${file}`, text, fates[k] === 'left out' ? undefined : `${moduleDest}/${name}`);
    });
    return host.path(own(`~/out/@/${scriptDest}/run-it.py`));
  });
  host.configure({ files: entries });
  host.commit();
  expect(host.cli('deploy').status).toBe(0);

  const flagged = (await host.findings()).filter(({ rule }) => rule === 'map/unregistered-import');
  const ours = scripts.map((_, i) => `n${i} ${flagged.some(({ source }) => source!.startsWith(`n${i}/`))}`);
  const fails = (script: string) => spawnSync('python3', ['-BS', script], { env: host.env }).status !== 0;
  const pythons = scripts.map((script, i) => `n${i} ${fails(script)}`);
  expect(ours).toEqual(pythons);
  for (const verdict of ['true', 'false'])
    expect(pythons.filter((line) => line.endsWith(verdict)).length).toBeGreaterThan(LAYOUTS / 5);
});
