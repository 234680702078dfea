import type { AgentFacts } from '../../hermes/model';
import { AGENT_RULES } from '../../rules/agent';
import { problemsOf } from '../../rules/agent/run';
import { policyFor, type Policy } from '../../rules/policy';
import { rankOf, type Finding, type Problem } from '../../rules/rule';

export function judgeAgent(
  facts: AgentFacts | undefined,
  policy: Policy,
): { findings: Finding[]; silenced: Problem[] } {
  const judged = AGENT_RULES.flatMap((rule) =>
    (facts ? problemsOf(rule, facts) : []).map((problem) => ({ problem, finding: policy(rule, problem) })),
  );
  return {
    findings: judged.flatMap(({ finding }) => finding ?? []).sort((a, b) => rankOf(b.severity) - rankOf(a.severity)),
    silenced: judged.filter(({ finding }) => !finding).map(({ problem }) => problem),
  };
}

/** With no map there is no config, so only comments silence. */
export function commentPolicy(home: string, textOf: (file: string) => string | undefined): Policy {
  const map = { config: {}, variable: () => undefined };
  const linesOf = (file: string): string[] | undefined => textOf(file)?.split('\n');
  return policyFor({ root: '/', home, map, committedMap: map, isDeploying: false, isCopy: () => false, linesOf });
}
