import { rankOf, type Finding } from '../rules/rule';

function keyOf({ rule, at, message, severity }: Finding): string {
  return JSON.stringify([rule, at, message, severity]);
}

/** Lets a front end show the first part of a look, with the rest of the last one standing in, so that nothing flickers. */
export class EarlyFindings {
  private early: ReadonlySet<string> | undefined;
  private late: readonly Finding[] | undefined;

  /** All that there is to show for now; undefined where that is nothing new, or no look has been completed. */
  begin(findings: readonly Finding[]): Finding[] | undefined {
    const [before, late] = [this.early, this.late];
    const keys = new Set(findings.map(keyOf));
    [this.early, this.late] = [keys, undefined];
    const isSame = before?.size === keys.size && [...keys].every((key) => before.has(key));
    if (!late || isSame) return undefined;
    return [...findings, ...late].sort((a, b) => rankOf(b.severity) - rankOf(a.severity));
  }

  /** Takes all the findings of the look that `begin` heard of. */
  complete(findings: readonly Finding[]): void {
    this.late = findings.filter((finding) => !this.early?.has(keyOf(finding)));
  }
}
