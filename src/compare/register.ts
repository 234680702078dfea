import { commands, Disposable, type Memento } from 'vscode';
import { COMPARE, COMPLETE_MERGE, MERGE } from '../commands/catalog';
import type { CliTasks } from '../commands/cli-tasks';
import type { ViewClient } from '../view/view-client';
import { compare } from './compare';
import { Merges } from './merges';
import { provideSideFiles } from './side-files';

export function registerComparisons(client: ViewClient, tasks: CliTasks, storage: Memento): Disposable {
  const merges = new Merges(client, tasks, storage);
  return Disposable.from(
    merges,
    provideSideFiles(client),
    commands.registerCommand(COMPARE.id, (clicked: unknown) => compare(client, clicked)),
    commands.registerCommand(MERGE.id, (clicked: unknown) => merges.start(clicked)),
    // VS Code shows a button for this only in git's merges.
    commands.registerCommand(COMPLETE_MERGE.id, () => commands.executeCommand('mergeEditor.acceptMerge')),
  );
}
