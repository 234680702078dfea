import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Disposable, tasks, Uri, window } from 'vscode';
import { type CliTaskDefinition, TASK_TYPE } from '../tasks/task-provider';

/** `init` writes at the repo's root, which may lie above the folder that it ran in. */
export function openConfigAfterInit(): Disposable {
  return tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
    const { type, command, cwd } = execution.task.definition as CliTaskDefinition;
    if (type !== TASK_TYPE || command !== 'init' || exitCode !== 0 || cwd === undefined) return;
    for (let folder = cwd; folder !== path.dirname(folder); folder = path.dirname(folder)) {
      const config = path.join(folder, 'driftlock.json');
      if (existsSync(config)) return void window.showTextDocument(Uri.file(config), { preview: false });
    }
  });
}
