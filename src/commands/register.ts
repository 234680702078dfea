import { commands, Disposable } from 'vscode';
import type { LanguageServer } from '../language-server/language-server';
import { showActions } from './actions-menu';
import { CLI_COMMANDS, RESTART_SERVER, SHOW_ACTIONS, SHOW_LOG } from './catalog';
import { chooseRepo } from './choose-repo';
import type { CliTasks } from './cli-tasks';

export function registerCommands(server: LanguageServer, tasks: CliTasks): Disposable {
  return Disposable.from(
    ...CLI_COMMANDS.map((command) =>
      commands.registerCommand(command.id, async () => {
        const root = await chooseRepo(server, command.title);
        if (root !== undefined) await tasks.run(command, root);
      }),
    ),
    commands.registerCommand(RESTART_SERVER.id, () => server.restart()),
    commands.registerCommand(SHOW_LOG.id, () => server.showLog()),
    commands.registerCommand(SHOW_ACTIONS, () => showActions(server.state)),
  );
}
