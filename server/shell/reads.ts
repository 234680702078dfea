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
const REFERENCE = /\$\{?[!#]?([A-Za-z_]\w*)/g;

/** The variables that the text may read. Naming too many only costs time. */
export function variablesRead(text: string): string[] {
  if (BARE_NAMES.test(text)) return text.match(/[A-Za-z_]\w*/g) ?? [];
  const names: string[] = [];
  for (let match = REFERENCE.exec(text); match; match = REFERENCE.exec(text)) names.push(match[1] ?? '');
  return names;
}
