import type { FileTree } from '../model';

export interface Module {
  /** What importing it runs: the `__init__.py` of each package on the way, then its own file. */
  files: string[];
  /** Where its submodules are. None for a plain module. */
  directories: string[];
  /** A package with no `__init__.py`. */
  isNamespace: boolean;
}

/** Searches as Python's path finder does. With no `parts`, the directories themselves are the package. */
export function findModule(
  tree: FileTree,
  directories: readonly string[],
  parts: readonly string[],
): Module | undefined {
  const own = parts.length > 0 ? [] : directories.map((at) => `${at}/__init__.py`).filter((file) => tree.hasFile(file));
  let module: Module = { files: own, directories: [...directories], isNamespace: own.length === 0 };
  for (const part of parts) {
    const next = findPart(tree, module.directories, part);
    if (!next) return undefined;
    module = { ...next, files: [...module.files, ...next.files] };
  }
  return module;
}

function findPart(tree: FileTree, directories: readonly string[], name: string): Module | undefined {
  const portions: string[] = [];
  for (const directory of directories) {
    const stem = `${directory}/${name}`;
    const init = `${stem}/__init__.py`;
    if (tree.hasFile(init)) return { files: [init], directories: [stem], isNamespace: false };
    if (tree.hasFile(`${stem}.py`)) return { files: [`${stem}.py`], directories: [], isNamespace: false };
    if (tree.hasDirectory(stem)) portions.push(stem);
  }
  return portions.length > 0 ? { files: [], directories: portions, isNamespace: true } : undefined;
}
