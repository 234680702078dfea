import { setTimeout as sleep } from 'node:timers/promises';
import { commands } from 'vscode';

const REGISTRATION_MS = 300;

export async function openWalkthrough(extensionId: string): Promise<void> {
  const walkthrough = `${extensionId}#start`;
  // VS Code reads the extensions' walkthroughs on first use, and meanwhile opens its own. This use, of no step, shows nothing.
  await commands.executeCommand('welcome.markStepIncomplete', walkthrough).then(undefined, () => undefined);
  await sleep(REGISTRATION_MS);
  await commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
}
