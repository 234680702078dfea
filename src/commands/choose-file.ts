import path from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { destOfSide } from '../compare/side-files';
import { asNotice } from '../status/plain-text';

/** The file that a menu was opened on, else the active editor's. A comparison stands for its copy. */
export function fileInFocus(clicked: unknown): string | undefined {
  const uri = clicked instanceof Uri ? clicked : window.activeTextEditor?.document.uri;
  return uri?.scheme === 'file' ? uri.fsPath : uri && destOfSide(uri);
}

/** Whether the CLI would see the file as the user does. If not, the user has been told why. */
export function isOnDisk(file: string | undefined, ifUnsaved: string): file is string {
  if (file === undefined) {
    void window.showInformationMessage('Open a source or a deployed copy first.');
    return false;
  }
  const isUnsaved = workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.fsPath === file);
  if (isUnsaved) void window.showWarningMessage(`${asNotice(path.basename(file))} has unsaved changes. ${ifUnsaved}`);
  return !isUnsaved;
}
