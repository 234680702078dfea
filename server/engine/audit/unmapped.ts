import type { Checkout } from '../../drift/model';
import type { AgentFacts } from '../../hermes/model';
import type { Report } from '../doctor';
import type { Inspector } from '../inspector';
import { gatherAgentFacts } from './gather';
import { commentPolicy, judgeAgent } from './judge';
import { findRepoFiles } from './repo-files';

export interface UnmappedReport extends Report {
  /** `agent` is unset where there was nothing of the agent's to check. */
  unmapped: { root: string | undefined; agent: AgentFacts | undefined };
}

/** The `agent` group, in a repo with no map or outside of any repo. */
export async function auditUnmapped({ disk, machine }: Inspector, checkout?: Checkout): Promise<UnmappedReport> {
  const agent = await gatherAgentFacts(disk, machine, checkout && findRepoFiles(checkout, []));
  const textOf = (file: string): string | undefined =>
    agent?.files.has(disk.real(file)) ? disk.text(file).value : undefined;
  const judged = judgeAgent(agent, commentPolicy(machine.home, textOf));
  return { ...judged, groups: ['agent'], unmapped: { root: checkout?.repo.root, agent } };
}

export function rootOf(report: Report | UnmappedReport): string | undefined {
  return 'unmapped' in report ? report.unmapped.root : report.examined?.facts.root;
}

export function agentFactsOf(report: Report | UnmappedReport): AgentFacts | undefined {
  return 'unmapped' in report ? report.unmapped.agent : report.examined?.facts.agent;
}
