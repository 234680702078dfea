import { adopt as adoptCopy, type Adoption } from '../deploy/adopt';
import { Refused } from '../deploy/operator';
import { lookUp } from '../engine/lookup';
import { listSome } from '../text/words';
import { changing } from './changing';
import type { Context, ExitCode } from './context';

const VERDICTS: Record<Adoption, (source: string) => string> = {
  unchanged: (source) => `${source} already holds what the copy does.`,
  copied: (source) => `The edit is now in ${source}. Review it and commit.`,
  merged: (source) => `The edit is merged into ${source}. Review it, commit and deploy.`,
  conflicts: (source) => `The edit is in ${source}, with conflicts marked. Resolve them, commit and deploy.`,
};

export function adopt(context: Context, [path = '']: string[]): Promise<ExitCode> {
  return changing(context, false, async (operator, narrator) => {
    const report = await operator.examine();
    const { facts, inspection } = report.examined;
    const { byDest, bySource } = lookUp(inspection, context.directory, path);
    const named = facts.copies.filter(({ entry }) => byDest.includes(entry) || bySource.includes(entry));
    const edited = named.filter(({ verdict }) => ['edited', 'conflict', 'unreviewed'].includes(verdict.state));
    const copy = edited[0] ?? named[0];
    if (!copy) throw new Error(`${path} is neither a source nor a deployed copy`);
    if (edited.length > 1) {
      const message = `More than one copy was edited: ${listSome(edited.map(({ entry }) => facts.show(entry.dest)))}.`;
      throw new Refused([{ message, remedy: 'Name one of them.' }]);
    }

    const { source, dest } = copy.entry;
    const adoption = await adoptCopy(report.examined, copy, operator.recordsOf(report), operator.effects);
    narrator.add({ source, dest, adoption });
    if (adoption !== 'unchanged')
      operator.audit(report, { action: 'adopt', outcome: 'done', detail: `${dest} into ${source}` });
    return narrator.conclude(report, [], adoption !== 'conflicts', VERDICTS[adoption](source));
  });
}
