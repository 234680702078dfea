// Runs inside VS Code's extension host, on a healthy sample host. A rejection fails the run.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { commands, type Event, extensions, languages, tasks, Uri, workspace } from 'vscode';

export async function run(): Promise<void> {
  await extensions.getExtension('driftlock.driftlock')!.activate();
  const repo = workspace.workspaceFolders![0]!.uri;
  const source = Uri.joinPath(repo, 'ops/heartbeat.py');
  assert.equal(await exitCodeOf('driftlock.doctor'), 0);

  fs.appendFileSync(source.fsPath, 'print("again")\n');
  execFileSync('git', ['commit', '-qam', 'Change'], { cwd: repo.fsPath });
  await untilRulesAre(source, ['drift/behind']);
  assert.equal(await exitCodeOf('driftlock.doctor'), 1);

  assert.equal(await exitCodeOf('driftlock.deploy'), 0);
  await untilRulesAre(source, []);
}

async function exitCodeOf(command: string): Promise<number | undefined> {
  const ended = Promise.all([next(tasks.onDidEndTaskProcess), next(tasks.onDidEndTask)]);
  await commands.executeCommand(command);
  return (await ended)[0].exitCode;
}

async function untilRulesAre(uri: Uri, rules: string[]): Promise<void> {
  const current = () => languages.getDiagnostics(uri).map(({ code }) => (typeof code === 'object' ? code.value : code));
  while (current().join() !== rules.join()) await next(languages.onDidChangeDiagnostics);
}

function next<T>(event: Event<T>): Promise<T> {
  return new Promise((resolve) => {
    const listener = event((value) => {
      listener.dispose();
      resolve(value);
    });
  });
}
