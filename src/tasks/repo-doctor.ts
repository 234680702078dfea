import { window } from 'vscode';
import { REPO_DOCTOR } from '../commands/catalog';
import { fileInFocus } from '../commands/choose-file';
import { chooseRepo } from '../commands/choose-repo';
import type { CliTasks } from '../commands/cli-tasks';
import { asLabel } from '../status/plain-text';
import type { ViewClient } from '../view/view-client';

/** Even a lone script is asked for: it was found by its name, and an agent may have written it. */
export async function runRepoDoctor(client: ViewClient, tasks: CliTasks): Promise<void> {
  const { title } = REPO_DOCTOR;
  const root = await chooseRepo(client.server, { title, file: fileInFocus(undefined), preferUnlocked: false });
  if (root === undefined) return;
  const doctors = (await client.ask('driftlock/repoDoctors', { root })) ?? [];
  if (doctors.length === 0) {
    const message =
      'This repo has no doctor of its own: no tracked script is named like doctor.sh or fleet-doctor.py. ' +
      '"Driftlock: Run Doctor" runs the built-in one.';
    return void window.showInformationMessage(message);
  }
  const items = doctors.map((doctor) => ({
    doctor,
    label: asLabel([doctor.interpreter, doctor.source].filter(Boolean).join(' ')),
    description: doctor.isCommitted ? undefined : 'has uncommitted changes',
  }));
  const placeHolder = "Choose the repo's script to run. It may fetch and use sudo";
  const picked = await window.showQuickPick(items, { title: `Driftlock: ${title}`, placeHolder });
  if (picked) await tasks.runScript(title, root, picked.doctor);
}
