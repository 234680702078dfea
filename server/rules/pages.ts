import { didYouMean } from '../text/nearest';
import { RULE_IDS, RULE_PAGES } from './index';
import type { RulePage } from './rule';

/** The page alone, without the code of its rule. Throws for an unknown id, and names the nearest. */
export function pageOf(ruleId: string): RulePage {
  const page = RULE_PAGES.find(({ id }) => id === ruleId);
  if (!page) throw new Error(`there is no rule "${ruleId}". ${didYouMean(ruleId, RULE_IDS)}`);
  const { id, level, summary, details } = page;
  return { id, level, summary, details };
}
