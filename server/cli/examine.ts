import { auditUnmapped, type UnmappedReport } from '../engine/audit/unmapped';
import { Doctor, type ExamineOptions, type Report } from '../engine/doctor';
import { NoMapError } from '../engine/inspector';
import { NotARepoError } from '../host/git/repo';
import { lstat } from '../host/files';
import { noteRepo } from '../state/repos';
import type { Context } from './context';

const SECURITY_GROUPS = ['script', 'sudoers', 'agent'];

/** The doctor's report. The agent needs no map, and no repo either where only the security groups are asked for. */
export async function examineAnywhere(
  { directory, machine }: Context,
  options: ExamineOptions & { groups: readonly string[] },
): Promise<Report | UnmappedReport> {
  const { groups } = options;
  const doctor = new Doctor(directory, machine);
  const isAudit = groups.includes('agent') && groups.every((group) => SECURITY_GROUPS.includes(group));
  let report: Report | undefined;
  try {
    report = await doctor.examine(options);
  } catch (error) {
    const mayGoOn = isAudit && error instanceof NotARepoError && lstat(directory).kind !== 'absent';
    if (mayGoOn) return auditUnmapped(doctor.inspector);
    throw error;
  }
  if (report?.examined) noteRepo(machine, report.examined.facts.root);
  if (report) return report;
  if (!groups.includes('agent')) throw new NoMapError(directory);
  const audit = await auditUnmapped(doctor.inspector, (await doctor.inspector.readMaps()).checkout);
  if (!isAudit && !audit.unmapped.agent) throw new NoMapError(directory);
  return audit;
}
