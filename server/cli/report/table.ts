import { printable } from '../../text/words';
import type { Output, Piece } from '../output';

const GAP = 2;

export function printTable(out: Output, rows: readonly (readonly Piece[])[]): void {
  const widthOf = (cell: Piece = ''): number => printable(typeof cell === 'string' ? cell : cell[1]).length;
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column])))) ?? [];
  for (const row of rows) {
    const padded = row.flatMap((cell, column) => [cell, ' '.repeat((widths[column] ?? 0) - widthOf(cell) + GAP)]);
    out.line(...padded.slice(0, -1));
  }
}
