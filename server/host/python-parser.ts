import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as TreeSitter from 'web-tree-sitter';

export type PythonParser = (text: string) => TreeSitter.Tree;

/** By the name that each has beside the bundle. They stay out of it, so that only a parse pays for them. */
export const PARSER_FILES = {
  'web-tree-sitter.cjs': 'web-tree-sitter',
  'web-tree-sitter.wasm': 'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-python.wasm': 'tree-sitter-python/tree-sitter-python.wasm',
};

let loading: Promise<PythonParser> | undefined;

/** The caller deletes each tree: it lives in WASM memory, which is not collected. */
export function loadPythonParser(): Promise<PythonParser> {
  return (loading ??= load());
}

async function load(): Promise<PythonParser> {
  const requireHere = createRequire(__filename);
  const locate = (name: keyof typeof PARSER_FILES): string => {
    const shipped = path.join(__dirname, name);
    return __filename.endsWith('.ts') ? requireHere.resolve(PARSER_FILES[name]) : shipped;
  };
  // V8 would optimise the grammar in the background, and the process could not exit until it had finished.
  (await import('node:v8')).setFlagsFromString('--liftoff-only');
  const wasmBinary = new Uint8Array(fs.readFileSync(locate('web-tree-sitter.wasm'))).buffer;
  const { Language, Parser } = requireHere(locate('web-tree-sitter.cjs')) as typeof TreeSitter;
  await Parser.init({ wasmBinary });
  const parser = new Parser().setLanguage(await Language.load(fs.readFileSync(locate('tree-sitter-python.wasm'))));
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error('the Python parser gave up');
    return tree;
  };
}
