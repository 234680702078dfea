import type { ExtensionContext } from 'vscode';
import { CliTasks } from './commands/cli-tasks';
import { registerCommands } from './commands/register';
import { registerComparisons } from './compare/register';
import { LanguageServer } from './language-server/language-server';
import { serveRemedies } from './remedies';
import { showStatusBarItem } from './status/status-bar';
import { ViewClient } from './view/view-client';

let server: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  const cli = context.asAbsolutePath('dist/cli.js');
  server = new LanguageServer(cli);
  const tasks = new CliTasks(cli, context.globalStorageUri.fsPath);
  context.subscriptions.push(server, tasks, showStatusBarItem(server, tasks), registerCommands(server, tasks));
  const client = new ViewClient(server);
  context.subscriptions.push(client, registerComparisons(client, tasks, context.workspaceState));
  context.subscriptions.push(serveRemedies(server, tasks));
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
