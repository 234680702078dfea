import path from 'node:path';
import { Disposable, EventEmitter, ProcessExecution, Task, TaskRevealKind, tasks, TaskScope } from 'vscode';
import { RUN_AS_NODE } from '../run-as-node';
import type { CliCommand } from './catalog';
import { literalPath } from './literal-path';

/** Runs the bundled CLI in the integrated terminal, where sudo can prompt. */
export class CliTasks implements Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** By task key. They are kept, because "Rerun Last Task" starts a deploy without `run`. */
  private readonly deploys = new Map<string, { root: string; running: boolean }>();

  private readonly resources = Disposable.from(
    this.changed,
    tasks.onDidStartTask(({ execution }) => this.track(execution.task, true)),
    tasks.onDidEndTask(({ execution }) => this.track(execution.task, false)),
  );

  constructor(
    private readonly cli: string,
    private readonly storageDirectory: string,
  ) {}

  isDeploying(root: string): boolean {
    return [...this.deploys.values()].some((deploy) => deploy.running && deploy.root === root);
  }

  /** Paths among `moreArgs` are absolute. */
  async run(command: CliCommand, root: string, moreArgs: string[]): Promise<void> {
    const cwd = await literalPath(root, this.storageDirectory);
    const args = ['-C', cwd, ...command.args];
    for (const arg of moreArgs) args.push(await literalPath(arg, this.storageDirectory));
    const key = JSON.stringify(args);
    if (command.deploys && !this.deploys.has(key)) this.deploys.set(key, { root, running: false });

    const execution = new ProcessExecution(process.execPath, [this.cli, ...args], { cwd, env: RUN_AS_NODE });
    const name = `${command.title} (${path.basename(root)})`;
    const task = new Task({ type: 'driftlock', key }, TaskScope.Workspace, name, 'Driftlock', execution, []);
    // With focus, a password typed at sudo's prompt can't land in an open file.
    task.presentationOptions = { reveal: TaskRevealKind.Always, focus: true, clear: true, echo: false };
    await tasks.executeTask(task);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private track({ definition }: Task, running: boolean): void {
    const deploy = definition.type === 'driftlock' ? this.deploys.get(String(definition.key)) : undefined;
    if (deploy === undefined) return;
    deploy.running = running;
    this.changed.fire();
  }
}
