import type { UnmappedReport } from '../../engine/audit/unmapped';
import type { Output } from '../output';
import { MARKS } from './marks';

/** Says how little was looked at, so that no problems is not read as a pass of every group. */
export function printUnmapped(out: Output, { root, agent }: UnmappedReport['unmapped']): void {
  const where = root === undefined ? 'This is no git repo' : 'This repo has no map';
  const host = agent?.isInstalled ? '' : ' Hermes is not set up on this host.';
  out.line(MARKS.unknown, `${where}, so only the agent group ran.${host}`);
}
