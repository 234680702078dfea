import { Disposable } from 'vscode';
import type { CliTasks } from '../commands/cli-tasks';
import { showExplorerBadges } from './explorer-badges';
import { registerRowActions } from './row-actions';
import { showTree } from './tree';
import type { ViewClient } from './view-client';

export function registerView(client: ViewClient, tasks: CliTasks): Disposable {
  return Disposable.from(showTree(client), registerRowActions(client, tasks), showExplorerBadges(client));
}
