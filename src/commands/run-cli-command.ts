import type { LanguageServer } from '../language-server/language-server';
import { type CliCommand, FORCE_DEPLOY, GENERATE_HELPER, LOCK_NOW } from './catalog';
import { fileInFocus, isOnDisk } from './choose-file';
import { chooseRepo } from './choose-repo';
import type { CliTasks } from './cli-tasks';
import { confirmOverwrite } from './confirm-overwrite';
import { askHelperOptions } from './helper-options';

/** Asks for what the command needs, and runs it unless the user backs out. A menu passes its file as `clicked`. */
export async function runCliCommand(
  server: LanguageServer,
  tasks: CliTasks,
  command: CliCommand,
  clicked: unknown,
): Promise<void> {
  const file = fileInFocus(clicked);
  const root = await chooseRepo(server, { title: command.title, file, preferUnlocked: command === LOCK_NOW });
  if (root === undefined) return;
  const moreArgs = await askArguments(command, root, file);
  if (moreArgs !== undefined) await tasks.run(command, root, moreArgs);
}

async function askArguments(command: CliCommand, root: string, file?: string): Promise<string[] | undefined> {
  if (command.onFile) return isOnDisk(file, command.onFile.ifUnsaved) ? ['--', file] : undefined;
  if (command === FORCE_DEPLOY) return (await confirmOverwrite(root)) ? [] : undefined;
  return command === GENERATE_HELPER ? askHelperOptions(root) : [];
}
