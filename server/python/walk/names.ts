import { plainText } from '../../shell/walk/plain-text';
import type { Span } from '../../text/span';
import type { PythonNode } from '../syntax';

export interface Binding {
  name: string;
  value: PythonNode;
  /** Where the value ends. */
  end: number;
  holder: Holder | undefined;
  /** It is `name += value`. */
  appends: boolean;
}

/** A function, with its bounds kept, since each look at a node is a call into the parser. */
interface Holder extends Span {
  node: PythonNode;
}

const IMPORTS = ['import_statement', 'import_from_statement'];
const ASSIGNMENTS = ['assignment', 'augmented_assignment', 'as_pattern'];

/** The types of the nodes that `Names` is made from. */
export const NAMING_NODES = [...IMPORTS, ...ASSIGNMENTS, 'function_definition'];

/** What the names of a module stand for: its imports and its assignments. */
export class Names {
  private readonly imported = new Map<string, string>();
  private functions: Holder[] | undefined;
  private assigned: Map<string, Binding[]> | undefined;

  constructor(private readonly nodesOf: (...types: string[]) => PythonNode[]) {
    for (const statement of nodesOf(...IMPORTS)) {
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

  functionAround({ startIndex }: PythonNode): Holder | undefined {
    this.functions ??= this.nodesOf('function_definition').map((node) => ({
      node,
      start: node.startIndex,
      end: node.endIndex,
    }));
    return this.functions.findLast(({ start, end }) => start <= startIndex && startIndex < end);
  }

  get bindings(): ReadonlyMap<string, readonly Binding[]> {
    if (this.assigned) return this.assigned;
    const assigned = (this.assigned = new Map<string, Binding[]>());
    for (const node of this.nodesOf(...ASSIGNMENTS)) {
      const { type } = node;
      const isAlias = type === 'as_pattern';
      const name = node.childForFieldName(isAlias ? 'alias' : 'left')?.text;
      const value = isAlias ? node.firstNamedChild : node.childForFieldName('right');
      if (name === undefined || !value) continue;
      if (!assigned.has(name)) assigned.set(name, []);
      assigned.get(name)?.push({
        name,
        value,
        end: value.endIndex,
        holder: this.functionAround(value),
        appends: type === 'augmented_assignment',
      });
    }
    return assigned;
  }

  /** The latest value that a name was given before this use, and those added to it since. */
  valuesOf(use: PythonNode): PythonNode[] {
    const { text: name, startIndex } = use;
    const all = this.bindings.get(name);
    if (!all) return [];
    const holder = this.functionAround(use);
    let visible = all.filter((binding) => binding.holder === holder && binding.end <= startIndex);
    if (visible.length === 0 && holder) {
      const isParameter = holder.node.childForFieldName('parameters')?.text.split(/\W+/).includes(name);
      visible = isParameter ? [] : all.filter((binding) => !binding.holder);
    }
    const first = visible.findLastIndex(({ appends }) => !appends);
    return first < 0 ? [] : visible.slice(first).map(({ value }) => value);
  }
}
