import path from 'node:path';
import {
  Disposable,
  EventEmitter,
  ProcessExecution,
  Task,
  type TaskDefinition,
  TaskRevealKind,
  tasks,
  TaskScope,
} from 'vscode';
import type { RepoDoctor } from '../../server/lsp/view/protocol';
import { cliExecution, TASK_TYPE } from '../tasks/task-provider';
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
    const [name = '', ...args] = command.args;
    for (const arg of moreArgs) args.push(await literalPath(arg, this.storageDirectory));
    const definition = { type: TASK_TYPE, command: name, args, cwd };
    const key = keyOf(definition);
    if (command.deploys && !this.deploys.has(key)) this.deploys.set(key, { root, running: false });
    await start(definition, command.title, root, cliExecution(this.cli, definition));
  }

  /** Runs a script of the repo, from its root. */
  async runScript(title: string, root: string, { source, interpreter }: RepoDoctor): Promise<void> {
    const cwd = await literalPath(root, this.storageDirectory);
    const script = await literalPath(path.join(root, source), this.storageDirectory);
    const execution = new ProcessExecution(interpreter ?? script, interpreter === undefined ? [] : [script], { cwd });
    await start({ type: 'process' }, title, root, execution);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private track({ definition }: Task, running: boolean): void {
    const deploy = definition.type === TASK_TYPE ? this.deploys.get(keyOf(definition)) : undefined;
    if (deploy === undefined) return;
    deploy.running = running;
    this.changed.fire();
  }
}

function keyOf({ command, args, cwd }: TaskDefinition): string {
  return JSON.stringify([command, args, cwd]);
}

async function start(
  definition: TaskDefinition,
  title: string,
  root: string,
  execution: ProcessExecution,
): Promise<void> {
  const task = new Task(
    definition,
    TaskScope.Workspace,
    `${title} (${path.basename(root)})`,
    'Driftlock',
    execution,
    [],
  );
  // With focus, a password typed at sudo's prompt can't land in an open file.
  task.presentationOptions = { reveal: TaskRevealKind.Always, focus: true, clear: true, echo: false };
  await tasks.executeTask(task);
}
