import { INSTALL_GATE } from '../commands/catalog';
import { fileInFocus } from '../commands/choose-file';
import { chooseRepo } from '../commands/choose-repo';
import type { CliTasks } from '../commands/cli-tasks';
import type { LanguageServer } from '../language-server/language-server';
import { placeLauncher } from './install-cli';
import type { Installation } from './launcher';

/** With the launcher, by which the gate outlasts an update of the extension. */
export async function installGate(server: LanguageServer, tasks: CliTasks, installation: Installation): Promise<void> {
  const { title } = INSTALL_GATE;
  const root = await chooseRepo(server, { title, file: fileInFocus(undefined), preferUnlocked: false });
  if (root === undefined) return;
  await placeLauncher(installation);
  await tasks.run(INSTALL_GATE, root, []);
}
