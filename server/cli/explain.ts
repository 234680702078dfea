import { RULE_PAGES } from '../rules';
import { didYouMean } from '../text/nearest';
import type { Context, ExitCode } from './context';

export function explain({ out }: Context, [ruleId]: string[]): ExitCode {
  const pages = RULE_PAGES.map(({ id, level, summary, details }) => ({ id, level, summary, details }));
  if (ruleId === undefined) {
    out.json({ rules: pages });
    for (const { id, level, summary } of pages) out.line(['bold', id.padEnd(31)], ['dim', level.padEnd(9)], summary);
    return 0;
  }

  const page = pages.find(({ id }) => id === ruleId);
  if (!page) {
    const ids = pages.map(({ id }) => id);
    throw new Error(`there is no rule "${ruleId}". ${didYouMean(ruleId, ids)}`);
  }
  out.json({ rule: page });
  out.line(['bold', page.id], ['dim', `  ${page.level}`]);
  const silencing = `Change its level under "rules" in driftlock.json, or silence one line with \`# driftlock-ignore ${page.id}: reason\`.`;
  for (const paragraph of [page.summary, page.details, silencing]) {
    out.line();
    out.line(paragraph);
  }
  return 0;
}
