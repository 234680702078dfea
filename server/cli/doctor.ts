import { Doctor } from '../engine/doctor';
import { NoMapError } from '../engine/inspector';
import { GROUPS } from '../rules';
import { rankOf, type Level } from '../rules/rule';
import type { Context, ExitCode } from './context';
import { reportAsJson } from './report/json';
import { reportAsSarif } from './report/sarif';
import { printReport } from './report/text';

export interface DoctorOptions {
  only?: string;
  failOn: Level;
  fix?: boolean;
}

export async function doctor(context: Context, _: string[], options: DoctorOptions): Promise<ExitCode> {
  const { directory, machine, out } = context;
  const groups = options.only?.split(',').map((group) => group.trim().toLowerCase()) ?? GROUPS;
  const stranger = groups.find((group) => !GROUPS.includes(group));
  if (stranger !== undefined)
    throw new Error(`"${stranger}" is not a group of rules. The groups are ${GROUPS.join(', ')}`);

  const fixes = options.fix ? await (await import('./fix')).fix(context, groups) : undefined;
  for (const done of fixes?.done ?? []) out.line(['green', '✔ '], done);
  for (const refusal of fixes?.refused ?? []) out.line(['red', '✖ '], `Not fixed: ${refusal}`);

  const report = await new Doctor(directory, machine).examine({
    groups,
    trySudo: true,
    remember: true,
    mapCache: 'update',
  });
  if (!report) throw new NoMapError(directory);
  if (out.format === 'sarif') out.document(reportAsSarif(report));
  else if (out.format === 'json') out.json({ ...reportAsJson(report), fixes });
  else printReport(out, report);
  const hasFindings = report.findings.some(({ severity }) => rankOf(severity) >= rankOf(options.failOn));
  return hasFindings || fixes?.refused.length ? 1 : 0;
}
