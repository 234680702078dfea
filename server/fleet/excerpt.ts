import { findSecrets } from '../secrets/find';

const MAX_SCANNED = 4000;
const MAX_SHOWN = 240;

/** The last line that another program printed, which is where it says why it failed: short, and with no secret. */
export function excerpt(output: string): string {
  const text = output.trim();
  const line = text.slice(text.lastIndexOf('\n') + 1).trim();
  const [secret] = findSecrets(line.slice(0, MAX_SCANNED));
  const end = Math.min(secret?.span.start ?? Infinity, MAX_SHOWN);
  return line.length > end ? `${line.slice(0, end)}…` : line;
}
