import { plainText } from '../../shell/walk/plain-text';
import type { PythonNode } from '../syntax';

export interface Binding {
  name: string;
  value: PythonNode;
  /** It is `name += value`. */
  appends: boolean;
}

export function functionAround(node: PythonNode): PythonNode | undefined {
  let outer = node.parent;
  while (outer && outer.type !== 'function_definition') outer = outer.parent;
  return outer ?? undefined;
}

/** What the names of a module stand for: its imports and its assignments. */
export class Names {
  private readonly imported = new Map<string, string>();
  private assigned: Map<string, Binding[]> | undefined;

  constructor(private readonly root: PythonNode) {
    for (const statement of root.descendantsOfType(['import_statement', 'import_from_statement'])) {
      const module = statement.childForFieldName('module_name')?.text;
      for (const item of statement.childrenForFieldName('name')) {
        const [name = '', alias = name] = plainText(item.text).split(/\s+as\s+/);
        this.imported.set(alias, module === undefined ? name : `${module}.${name}`);
      }
    }
  }

  /** `sp.run` is `subprocess.run` after `import subprocess as sp`. */
  qualified(node: PythonNode): string {
    return plainText(node.text)
      .replace(/^(?:__import__|importlib\.import_module)\(["']([\w.]+)["']\)/, '$1')
      .replace(/^\w+/, (first) => this.imported.get(first) ?? first);
  }

  get bindings(): ReadonlyMap<string, readonly Binding[]> {
    if (this.assigned) return this.assigned;
    const assigned = (this.assigned = new Map<string, Binding[]>());
    for (const node of this.root.descendantsOfType(['assignment', 'augmented_assignment', 'as_pattern'])) {
      const isAlias = node.type === 'as_pattern';
      const name = node.childForFieldName(isAlias ? 'alias' : 'left')?.text;
      const value = isAlias ? node.firstNamedChild : node.childForFieldName('right');
      if (name === undefined || !value) continue;
      if (!assigned.has(name)) assigned.set(name, []);
      assigned.get(name)?.push({ name, value, appends: node.type === 'augmented_assignment' });
    }
    return assigned;
  }

  /** The latest value that a name was given before this use, and those added to it since. */
  valuesOf(use: PythonNode): PythonNode[] {
    const all = this.bindings.get(use.text);
    if (!all) return [];
    const holder = functionAround(use);
    const start = holder?.startIndex ?? 0;
    let visible = all.filter(
      ({ value }) =>
        value.startIndex >= start && value.endIndex <= use.startIndex && functionAround(value)?.id === holder?.id,
    );
    if (visible.length === 0 && holder) {
      const isParameter = holder.childForFieldName('parameters')?.text.split(/\W+/).includes(use.text);
      visible = isParameter ? [] : all.filter(({ value }) => !functionAround(value));
    }
    const first = visible.findLastIndex(({ appends }) => !appends);
    return first < 0 ? [] : visible.slice(first).map(({ value }) => value);
  }
}
