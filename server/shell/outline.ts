/** An index of who writes each variable and who calls each function, made without expanding a word. */
import { DECLARATIONS, declaresLocal } from './assignments';
import { namesRead } from './read';
import { type Assignment, type Command, forEachInner, literalOf, type Runnable, type Script } from './syntax';
import { Need, type ShellFile } from './visitor';

export interface Unit {
  readonly node: Runnable | Script;
  readonly file: ShellFile;
  readonly parent: Unit | undefined;
  /** The function that it is in. */
  readonly owner: Unit | undefined;
  readonly isCondition: boolean;
  children?: Unit[];
  /** Commands that matter whenever this one does: a loop's `break`, a function's `return` and `shift`. */
  companions?: Unit[];
  /** For a function, the writers of each local; for a loop, those of its variable. */
  bound?: Map<string, Unit[]>;
  /** For a function, the variables that it adds to, and the names that it calls. */
  collects?: Set<string>;
  calls?: Set<string>;
  need: Need;
  /** The need for all that is inside it. */
  wholeNeed: Need;
  /** The evaluator has acted on `need`. */
  consulted: boolean;
}

export const COMMAND_NAME = /[\w:.-]+/g;

function add(index: Map<string, Unit[]>, name: string, unit: Unit): void {
  const units = index.get(name);
  if (units) units.push(unit);
  else index.set(name, [unit]);
}

function accompany(unit: Unit, isScope: (type: Unit['node']['type']) => boolean, all = false): void {
  for (let scope = unit.parent; scope; scope = scope.parent) {
    const isMatch = isScope(scope.node.type);
    if (isMatch) (scope.companions ??= []).push(unit);
    if ((isMatch && !all) || scope.node.type === 'Function') return;
  }
}

export class Outline {
  readonly units = new Map<Runnable | Script, Unit>();
  readonly globalWriters = new Map<string, Unit[]>();
  readonly localWriters = new Map<string, Unit[]>();
  readonly definitions = new Map<string, Unit[]>();
  readonly callers = new Map<string, Unit[]>();
  /** Commands that hold a name as data: an argument, a value, an item of a list. */
  readonly mentions = new Map<string, Unit[]>();
  /** Commands whose name is computed. */
  readonly computedCalls: Unit[] = [];
  /** Variables that are given `true` or `false`, so that `$NAME` as a command calls no function. */
  readonly flags = new Set<string>();

  add(file: ShellFile): Unit {
    return this.index(file.script, file, undefined, false);
  }

  private index(node: Unit['node'], file: ShellFile, parent: Unit | undefined, isCondition: boolean): Unit {
    const owner = parent?.node.type === 'Function' ? parent : parent?.owner;
    const unit: Unit = {
      node,
      file,
      parent,
      owner,
      isCondition,
      need: Need.none,
      wholeNeed: Need.none,
      consulted: false,
    };
    this.units.set(node, unit);
    if (node.type === 'Command') {
      this.indexCommand(unit, node);
      return unit;
    }
    if (node.type === 'Function') add(this.definitions, node.name.value, unit);
    else if (node.type === 'For' || node.type === 'Select') {
      unit.bound = new Map([[node.name.text, []]]);
      this.write(unit, node.name.text);
      for (const word of node.wordlist ?? []) this.mention(unit, word.text);
    } else if (node.type === 'ArithmeticCommand') this.writeCounters(unit, node.body);
    else if (node.type === 'ArithmeticFor') this.writeCounters(unit, file.text.slice(node.pos, node.body.pos));
    const children: Unit[] = (unit.children = []);
    forEachInner(node, (inner, decides) => children.push(this.index(inner, file, unit, decides)));
    return unit;
  }

  private indexCommand(unit: Unit, node: Command): void {
    const name = node.name && literalOf(node.name);
    if (name !== undefined) {
      add(this.callers, name, unit);
      if (unit.owner) (unit.owner.calls ??= new Set()).add(name);
    } else if (node.name) this.computedCalls.push(unit);
    else for (const item of node.prefix) if (item.type === 'Assignment') this.assign(unit, item, false);

    if (name !== undefined && DECLARATIONS.has(name)) {
      this.indexDeclaration(unit, name, node);
      return;
    }
    for (const item of node.suffix) {
      if (item.type !== 'Word') continue;
      if (item.text.includes('=') || item.text.includes('((')) this.writeInExpansions(unit, item.text);
      if (name === 'eval' || name === 'trap' || name === 'bash' || name === 'sh') this.mentionAll(unit, item.text);
      else if (name !== 'echo' && name !== 'printf') this.mention(unit, item.text);
    }
    if (name !== undefined) this.indexBuiltin(unit, name, node);
  }

  private indexDeclaration(unit: Unit, keyword: string, node: Command): void {
    const flags = node.args.flatMap(({ text }) => (text.startsWith('-') ? text : [])).join('');
    const isLocal = declaresLocal(keyword, flags);
    for (const argument of node.args) {
      if (argument.type === 'Assignment') this.assign(unit, argument, isLocal);
      else this.write(unit, /^["']?(\w*)/.exec(argument.text)?.[1] ?? '', isLocal);
    }
  }

  private indexBuiltin(unit: Unit, name: string, node: Command): void {
    const words = (): string[] => node.args.map(({ text }) => text.replace(/["']/g, ''));
    const isRoutine = (type: string): boolean => type === 'Function' || type === 'Script';
    switch (name) {
      case 'break':
      case 'continue': {
        accompany(unit, (type) => /For$|^While$|^Select$/.test(type), node.args.length > 0);
        return;
      }
      case 'return': {
        accompany(unit, (type) => type === 'Function' || (type === 'Script' && unit.file.kind !== 'main'));
        return;
      }
      case 'set':
        if (words().includes('--') || !/^[-+]/.test(words()[0] ?? '-')) accompany(unit, isRoutine);
        return;
      case 'shift': {
        accompany(unit, isRoutine);
        return;
      }
      case 'cd':
      case 'pushd':
      case 'popd':
        if (unit.owner) this.write(unit, 'PWD');
        {
          accompany(unit, (type) => type === 'Subshell' || type === 'Script');
          return;
        }
      case 'shopt': {
        this.write(unit, 'shopt');
        return;
      }
      case 'let': {
        this.writeCounters(unit, words().join(' '));
        return;
      }
      case 'eval':
        for (const [, variable = ''] of words()
          .join(' ')
          .matchAll(/\b(\w+)\+?=/g))
          this.write(unit, variable);
        return;
      case 'printf':
        if (node.args[0]?.text === '-v') this.write(unit, words()[1] ?? '');
        return;
      case 'unset':
        for (const word of words()) this.write(unit, word.split('[', 1)[0] ?? '');
        return;
      case 'read':
      case 'mapfile':
      case 'readarray':
      case 'getopts':
        for (const variable of namesRead(name, words())) this.write(unit, variable);
    }
  }

  private assign(unit: Unit, { name, text, append, index }: Assignment, isLocal: boolean): void {
    const value = text.slice(text.indexOf('=') + 1);
    const collects = append === true || index !== undefined || (/\(\(|\[@\]/.test(value) && value.includes(name));
    this.write(unit, name, isLocal, collects);
    if (value.includes('$')) this.writeInExpansions(unit, value);
    if (/^["']?(true|false)["']?$/.test(value)) this.flags.add(name);
    else if (value.startsWith('(') && !value.includes('/')) this.mentionAll(unit, value);
    else this.mention(unit, value);
  }

  /** `${A:=default}` and `$((i++))`. */
  private writeInExpansions(unit: Unit, text: string): void {
    for (const [, name = ''] of text.matchAll(/\$\{(\w+):?=/g)) this.write(unit, name);
    if (text.includes('$((')) this.writeCounters(unit, text.slice(text.indexOf('$((')));
  }

  private writeCounters(unit: Unit, text: string): void {
    const changed = /\b(\w+)(?:\[[^[\]]*\])?\s*(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))|(?:\+\+|--)\s*(\w+)/g;
    for (const [, before, after] of text.matchAll(changed)) this.write(unit, before ?? after ?? '', false, true);
  }

  private write(unit: Unit, name: string, isLocal = false, collects = false): void {
    const { owner } = unit;
    if (isLocal && owner && !owner.bound?.has(name)) (owner.bound ??= new Map()).set(name, []);
    for (let scope: Unit | undefined = unit; scope; scope = scope === owner ? undefined : scope.parent) {
      scope.bound?.get(name)?.push(unit);
    }
    const isGlobal = !owner?.bound?.has(name);
    add(isGlobal ? this.globalWriters : this.localWriters, name, unit);
    if (owner && isGlobal && collects) (owner.collects ??= new Set()).add(name);
    if (owner && !isGlobal && name === 'IFS') (owner.companions ??= []).push(unit);
  }

  private mention(unit: Unit, text: string): void {
    const name = /^["']?([A-Za-z_][\w:.-]*)["']?$/.exec(text)?.[1];
    if (name !== undefined) add(this.mentions, name, unit);
  }

  private mentionAll(unit: Unit, text: string): void {
    for (const name of text.match(COMMAND_NAME) ?? []) add(this.mentions, name, unit);
  }
}
