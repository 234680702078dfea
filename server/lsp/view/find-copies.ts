import type { Report } from '../../engine/doctor';
import { lookUp } from '../../engine/lookup';
import { stateInWords } from '../state-words';
import type { CopyInfo, CopyName } from './protocol';
import type { Found } from './sides';
import { isHostEdit, worstFirst } from './states';

type Reports = ReadonlyMap<string, Report>;

export function copiesOfFile(reports: Reports, file: string): CopyInfo[] {
  return [...reports].flatMap(([root, { examined }]) => {
    if (!examined) return [];
    const { inspection } = examined;
    const { byDest, bySource } = lookUp(inspection, root, file);
    const entries = new Set([...byDest, ...bySource]);
    return inspection.copies
      .filter(({ entry }) => entries.has(entry))
      .sort(worstFirst)
      .map((copy) => {
        const { source, dest } = copy.entry;
        return {
          root,
          dest,
          source: `${root}/${source}`,
          words: stateInWords(copy.verdict),
          canMerge: isHostEdit(copy),
        };
      });
  });
}

export function findCopy(reports: Reports, { root, dest }: CopyName): Found | undefined {
  const examined = reports.get(root)?.examined;
  const copy = examined?.inspection.copies.find(({ entry }) => entry.dest === dest);
  return examined && copy && { examined, copy };
}
