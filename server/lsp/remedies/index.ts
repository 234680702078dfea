import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  type ClientCapabilities,
  type CodeAction,
  type Connection,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import type { EditWriter, FileEdit } from '../edits';
import { REMEDY_COMMAND, SHOW_COMMAND } from './protocol';
import type { Workspace } from '../workspace';
import { RemedyFinder, type Ticket } from './finder';
import { lensesOn } from './lenses';
import { CHANGED_SINCE, Performer } from './perform';
import type { Remedy } from './remedy';

/** For a client that can't be asked. It silences the finding, and a search finds it again. */
const REASON_TO_COME = 'TODO: say why';
/** A selection may span a whole map. */
const MAX_FINDINGS = 10;

/** Quick fixes and code lenses. */
export function serveRemedies(
  connection: Connection,
  workspace: Workspace,
  writer: EditWriter,
  { capabilities, runsActions }: { capabilities: ClientCapabilities; runsActions: boolean },
): ServerCapabilities {
  const finder = new RemedyFinder(workspace, { runsActions, createsFiles: writer.canCreate });
  const performer = new Performer(connection, workspace, finder, writer, runsActions);
  const resolvesEdits = capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit') ?? false;

  function plainEditsOf(remedy: Remedy | undefined): FileEdit[] | undefined {
    if (remedy?.kind === 'silence' && !runsActions) return remedy.editsFor(REASON_TO_COME);
    return remedy?.kind === 'edit' ? remedy.edits : undefined;
  }

  function actionFor(remedy: Remedy, ticket: Ticket): Omit<CodeAction, 'title'> {
    const edits = plainEditsOf(remedy);
    if (!edits) return { command: { title: remedy.title, command: REMEDY_COMMAND, arguments: [ticket] } };
    // An edit that is made when it is taken can't be one for an older text.
    return resolvesEdits ? { data: ticket } : { edit: writer.toWorkspaceEdit(edits) };
  }

  connection.onCodeAction(async ({ textDocument: { uri }, range, context }) => {
    if (context.only && !context.only.some((kind) => CodeActionKind.QuickFix.startsWith(kind))) return [];
    const findings = (await workspace.currentFindingsOf(uri)).filter(({ at: { range: own } }) => {
      return (own?.end.line ?? 0) >= range.start.line && (own?.start.line ?? 0) <= range.end.line;
    });
    const open = workspace.openFile(uri);
    const actions: CodeAction[] = [];
    for (const finding of findings.slice(0, MAX_FINDINGS)) {
      const line = finding.at.range?.start.line ?? 0;
      const diagnostics = context.diagnostics.filter(
        (one) => one.code === finding.rule && one.range.start.line === line,
      );
      for (const { remedy, ticket } of open ? await finder.forFinding(open, finding) : []) {
        const { title, isPreferred } = remedy;
        actions.push({ title, kind: CodeActionKind.QuickFix, isPreferred, diagnostics, ...actionFor(remedy, ticket) });
      }
    }
    return actions;
  });
  connection.onCodeActionResolve(async (action) => {
    if (action.data === undefined) return action;
    const edits = plainEditsOf(await finder.redeem(action.data as Ticket));
    if (edits) return { ...action, edit: writer.toWorkspaceEdit(edits) };
    return new ResponseError(LSPErrorCodes.RequestFailed, CHANGED_SINCE);
  });
  connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }) => {
    if (command === REMEDY_COMMAND) await performer.perform(argument as Ticket);
    else await connection.window.showDocument({ uri: workspace.uriNamer()(String(argument)), takeFocus: true });
  });
  connection.onCodeLens(({ textDocument }) => {
    const open = workspace.openFile(textDocument.uri);
    return open && lensesOn(open, workspace.repos(), finder, runsActions);
  });

  return {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix], resolveProvider: true },
    codeLensProvider: {},
    executeCommandProvider: { commands: [REMEDY_COMMAND, SHOW_COMMAND] },
  };
}
