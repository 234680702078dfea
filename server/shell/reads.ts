import type { Unit } from './outline';

/** The text that a command expands itself, without the commands inside it. */
export function ownText({ node, file }: Unit): string {
  switch (node.type) {
    case 'Command':
    case 'TestCommand':
    case 'ArithmeticCommand':
      return file.text.slice(node.pos, node.end);
    case 'For':
    case 'ArithmeticFor':
      return file.text.slice(node.pos, node.body.pos);
    case 'Case':
      return [node.word, ...node.items.flatMap((item) => item.pattern)].map((word) => word.text).join(' ');
    default:
      return '';
  }
}

/** In arithmetic, subscripts and slices a variable needs no `$`. */
const BARE_NAMES = /\(\(|\w\[|\$\{\w+:[^-=+?]|^let\s|\s-(eq|ne|[lg][te]|v|i)\s/;

/** The variables that the text may read. Naming too many only costs time. */
export function variablesRead(text: string): string[] {
  if (BARE_NAMES.test(text)) return text.match(/[A-Za-z_]\w*/g) ?? [];
  const names: string[] = [];
  const reference = /\$\{?[!#]?([A-Za-z_]\w*)/g;
  for (let match = reference.exec(text); match; match = reference.exec(text)) names.push(match[1] ?? '');
  return names;
}

/** Whether a computed command name such as `"setup_$role"` could give this name; undefined if it has no fixed part. */
export function couldSpell(computed: string, name: string): boolean | undefined {
  const text = computed.replace(/["']/g, '');
  const start = /^[\w:.-]*/.exec(text)?.[0] ?? '';
  const end = /[})]([\w:.-]*)$/.exec(text)?.[1] ?? '';
  if (text.includes('/')) return false;
  return start || end ? name.startsWith(start) && name.endsWith(end) : undefined;
}
