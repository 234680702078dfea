import { commands, Disposable } from 'vscode';
import type { ViewClient } from '../view/view-client';
import { showActions } from './actions-menu';
import { CLI_COMMANDS, RESTART_SERVER, SHOW_ACTIONS, SHOW_LOG } from './catalog';
import type { CliTasks } from './cli-tasks';
import { runCliCommand } from './run-cli-command';

export function registerCommands(client: ViewClient, tasks: CliTasks): Disposable {
  const { server } = client;
  return Disposable.from(
    ...CLI_COMMANDS.map((command) =>
      commands.registerCommand(command.id, (clicked: unknown) => runCliCommand(client, tasks, command, clicked)),
    ),
    commands.registerCommand(RESTART_SERVER.id, () => server.restart()),
    commands.registerCommand(SHOW_LOG.id, () => server.showLog()),
    commands.registerCommand(SHOW_ACTIONS, () => showActions(server)),
    // The manifest's context menus depend on it.
    server.onDidChange(() => commands.executeCommand('setContext', 'driftlock.hasMap', server.repos.length > 0)),
  );
}
