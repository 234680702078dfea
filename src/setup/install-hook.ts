import { window } from 'vscode';
import { INSTALL_HOOK } from '../commands/catalog';
import { fileInFocus } from '../commands/choose-file';
import { chooseFolder } from '../commands/choose-repo';
import type { CliTasks } from '../commands/cli-tasks';
import { placeLauncher } from './install-cli';
import type { Installation } from './launcher';

const AGENTS = [
  { label: 'Claude Code', agent: 'claude' },
  { label: 'Hermes Agent', agent: 'hermes' },
  { label: 'VS Code', agent: 'vscode' },
];

export async function installHook(tasks: CliTasks, installation: Installation): Promise<void> {
  const folder = await chooseFolder(INSTALL_HOOK.title, fileInFocus(undefined));
  if (folder === undefined) return;
  const picked = await window.showQuickPick(AGENTS, {
    title: `Driftlock: ${INSTALL_HOOK.title}`,
    placeHolder: 'Choose an agent. Its hook runs ~/.local/bin/driftlock, which is installed too',
  });
  if (picked === undefined) return;
  // Without the launcher, the CLI falls back on another path and says so.
  await placeLauncher(installation);
  await tasks.run(INSTALL_HOOK, folder, [picked.agent]);
}
