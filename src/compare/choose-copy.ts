import path from 'node:path';
import { window } from 'vscode';
import type { CopyInfo } from '../../server/lsp/view/protocol';
import type { Action } from '../commands/catalog';
import { fileInFocus } from '../commands/choose-file';
import { hasRepo } from '../commands/choose-repo';
import { asLabel, asNotice, displayPath } from '../status/plain-text';
import type { ViewClient } from '../view/view-client';

const MAX_CHOICES = 200;

/** The copy that a command is about. Where there is none, the user has been told why, or has cancelled. */
export async function chooseCopy(
  client: ViewClient,
  { title }: Action,
  clicked: unknown,
  isPreferred: (copy: CopyInfo) => boolean = () => true,
): Promise<CopyInfo | undefined> {
  const file = fileInFocus(clicked);
  if (!(await hasRepo(client.server))) return undefined;
  const all = file === undefined ? [] : ((await client.ask('driftlock/copies', { file })) ?? []);
  if (all.length === 0) {
    const stranger = file && `${asNotice(path.basename(file))} is neither a source nor a deployed copy on this host.`;
    void window.showInformationMessage(stranger ?? 'Open a source or a deployed copy first.');
  }
  const copies = all.some(isPreferred) ? all.filter(isPreferred) : all.slice(0, 1);
  if (copies.length <= 1) return copies[0];
  const items = copies
    .slice(0, MAX_CHOICES)
    .map((copy) => ({ copy, label: asLabel(displayPath(copy.dest)), description: copy.words }));
  return (await window.showQuickPick(items, { title: `Driftlock: ${title}`, placeHolder: 'Choose a copy' }))?.copy;
}
