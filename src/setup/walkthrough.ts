import { setTimeout as sleep } from 'node:timers/promises';
import { commands } from 'vscode';

const REGISTRATION_MS = 300;

/** Twice: VS Code reads the extensions' walkthroughs only once one is asked for, and meanwhile shows its own. */
export async function openWalkthrough(extensionId: string): Promise<void> {
  const open = (): Thenable<unknown> => commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
  await open();
  await sleep(REGISTRATION_MS);
  await open();
}
