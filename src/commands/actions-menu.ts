import { commands, window } from 'vscode';
import type { ServerState } from '../status/summary';
import { type Action, CLI_COMMANDS, RESTART_SERVER, SHOW_LOG } from './catalog';

const SHOW_PROBLEMS: Action = { id: 'workbench.panel.markers.view.focus', title: 'Show Problems', icon: 'warning' };

export async function showActions(state: ServerState): Promise<void> {
  // The first row is what a stray Enter runs, so it is never Deploy.
  const actions = [...(state === 'stopped' ? [RESTART_SERVER, SHOW_LOG] : [SHOW_PROBLEMS]), ...CLI_COMMANDS];
  const items = actions.map(({ id, title, icon }) => ({ id, label: `$(${icon}) ${title}` }));
  const picked = await window.showQuickPick(items, { title: 'Driftlock', placeHolder: 'Choose an action' });
  if (picked !== undefined) await commands.executeCommand(picked.id);
}
