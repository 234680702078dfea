import { window } from 'vscode';
import type { RepoStatus } from '../../server/lsp/protocol';
import { asLabel, displayPath } from '../status/plain-text';
import { INSTALL_ROOT_COPY, RESTART_SERVICE, type Action } from './catalog';

interface Choice {
  argument: string;
  label: string;
  /** Why it is due, if it is. */
  description: string | undefined;
}

/** The arguments of `restart`, unless the user cancels. Even a lone service is asked for: a restart ends its work. */
export function askService({ services, stale }: RepoStatus): Promise<string[] | undefined> {
  const choices = services.map((name) => ({
    argument: name,
    label: name,
    description: stale.some((one) => one.isService && one.name === name) ? 'runs old code' : undefined,
  }));
  const ifNone =
    'Driftlock knows no service that it can restart here. Describe one under "services" in driftlock.json.';
  return ask(RESTART_SERVICE, 'Choose a service', choices, ifNone);
}

/** The arguments of `install`, unless the user cancels. The terminal then shows the command and asks. */
export function askRootCopy({ installable }: RepoStatus): Promise<string[] | undefined> {
  const choices = installable.map(({ dest, isStale }) => ({
    argument: dest,
    label: displayPath(dest),
    description: isStale ? 'differs from HEAD' : undefined,
  }));
  return ask(INSTALL_ROOT_COPY, 'Choose a root copy', choices, 'No entry in driftlock.json has an "installer".');
}

async function ask(
  action: Action,
  placeHolder: string,
  choices: Choice[],
  ifNone: string,
): Promise<string[] | undefined> {
  if (choices.length === 0) {
    void window.showInformationMessage(ifNone);
    return undefined;
  }
  const items = choices
    .toSorted((a, b) => Number(!a.description) - Number(!b.description))
    .map((choice) => ({ ...choice, label: asLabel(choice.label) }));
  const picked = await window.showQuickPick(items, { title: `Driftlock: ${action.title}`, placeHolder });
  return picked && ['--', picked.argument];
}
