/** The bundle for `driftlock hook` as agents call it. */
import { answerHook } from '../agents/hook';
import { isKeepingCode } from '../host/compilation';

async function main(): Promise<void> {
  const [first, directory] = process.argv.slice(2);
  await answerHook(first === '-C' ? directory : undefined);
  if (isKeepingCode()) await (await import('../agents/hook/rehearsal')).rehearse();
}

// The answer has been given by then, and a rehearsal that fails only costs time.
main().catch(() => undefined);
