export interface Action {
  id: string;
  title: string;
  /** A codicon's name. */
  icon: string;
}

export interface CliCommand extends Action {
  args: string[];
  /** The status bar says "deploying" while it runs. */
  deploys?: boolean;
}

/** The commands that run the CLI in a terminal. Each is also declared in package.json, which a test checks. */
export const CLI_COMMANDS: CliCommand[] = [
  { id: 'driftlock.deploy', title: 'Deploy', icon: 'rocket', args: ['deploy'], deploys: true },
  { id: 'driftlock.doctor', title: 'Run Doctor', icon: 'pulse', args: ['doctor'] },
  { id: 'driftlock.helperStatus', title: 'Show Helper Status', icon: 'shield', args: ['helper', 'status'] },
];

export const RESTART_SERVER: Action = { id: 'driftlock.restartServer', title: 'Restart Server', icon: 'debug-restart' };
export const SHOW_LOG: Action = { id: 'driftlock.showLog', title: 'Show Log', icon: 'output' };

/** The status bar item's click. It is not in the palette. */
export const SHOW_ACTIONS = 'driftlock.showActions';
