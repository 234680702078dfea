import type { Span } from '../../text/span';
import type { PythonNode } from '../syntax';
import type { Names } from './names';

export function spanOf(node: PythonNode): Span {
  return { start: node.startIndex, end: node.endIndex };
}

export class Call {
  /** With imports resolved: `os.path.join`. */
  readonly name: string;
  /** The last part of the name. */
  readonly method: string;
  private readonly callee: PythonNode;
  private given: PythonNode[] | undefined;

  constructor(
    readonly node: PythonNode,
    names: Names,
  ) {
    this.callee = node.childForFieldName('function') ?? node;
    this.name = names.qualified(this.callee);
    this.method = this.name.slice(this.name.lastIndexOf('.') + 1);
  }

  /** What stands before the last dot. */
  get receiver(): PythonNode | undefined {
    return this.callee.childForFieldName('object') ?? undefined;
  }

  get positional(): PythonNode[] {
    return this.all.filter(({ type }) => type !== 'keyword_argument' && type !== 'comment');
  }

  /** By its position, or else its keyword. */
  argument(index: number, keyword?: string): PythonNode | undefined {
    const named = (): PythonNode | undefined =>
      this.all.find((node) => node.type === 'keyword_argument' && node.firstNamedChild?.text === keyword);
    return this.positional[index] ?? named()?.childForFieldName('value') ?? undefined;
  }

  private get all(): PythonNode[] {
    if (this.given) return this.given;
    const list = this.node.childForFieldName('arguments');
    return (this.given = list?.type === 'argument_list' ? list.namedChildren : list ? [list] : []);
  }
}
