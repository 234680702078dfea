import path from 'node:path';
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { AGENTS } from '../agents/hook/model';
import { currentMachine } from '../host/machine';
import type { Context, ExitCode } from './context';
import { reportFailure } from './exit';
import { Output, type Format } from './output';

/** A command's code is loaded only when it runs, so that `status` pays for nothing else. */
type Loader<Options> = () => Promise<
  (context: Context, args: string[], options: Options) => ExitCode | Promise<ExitCode>
>;

const onlyOption = (): Option => new Option('--only <groups>', 'run these groups of rules, separated by commas');
const failOnOption = (): Option =>
  new Option('--fail-on <level>', 'exit 1 from this level up').choices(['info', 'warning', 'error']).default('warning');

export async function runProgram(argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  // Until a command is found, `hook` anywhere counts: a mistake before it must not block an agent either.
  let isHook = argv.includes('hook');
  const program = new Command('driftlock')
    .description('Is what runs here what was committed, and is it still locked?')
    .version(version)
    .option('-C <dir>', 'run as if started in this directory')
    .addHelpText('after', '\nExit codes: 0 clean or done, 1 findings or a refusal, 2 could not run.')
    .hook('preSubcommand', (_, command) => void (isHook = command.name() === 'hook'))
    .exitOverride();

  function add<Options>(
    parent: Command,
    usage: string,
    about: string,
    load: Loader<Options>,
    formats = ['text', 'json'],
  ): Command {
    const command = parent.command(usage).description(about);
    if (formats.length > 0)
      command.addOption(new Option('--format <format>', 'output format').choices(formats).default('text'));
    return command.action(async () => {
      const machine = currentMachine();
      const directory = path.resolve(program.opts<{ C?: string }>().C ?? '.');
      const out = new Output(command.opts<{ format?: Format }>().format ?? 'text', machine);
      exitCode = await (await load())({ directory, machine, out }, command.args, command.opts() as Options);
    });
  }

  add(
    program,
    'status',
    'show the entries that are out of sync or locked',
    async () => (await import('./status')).status,
  ).option('--all', 'list the entries in sync too');
  add(program, 'doctor', 'run every rule', async () => (await import('./doctor')).doctor, [
    'text',
    'json',
    'sarif',
    'lines',
  ])
    .option('--fix', 'recover from an interrupted deploy, mend modes, make credentials private and relock')
    .addOption(onlyOption())
    .addOption(failOnOption());
  add(
    program,
    'diff [path]',
    'compare copies with HEAD, without their headers',
    async () => (await import('./diff')).diff,
  );
  add(
    program,
    'where <path>',
    "print a copy's source, or a source's copies",
    async () => (await import('./where')).where,
  );
  add(program, 'deploy [paths...]', 'preview, deploy, check and relock', async () => (await import('./deploy')).deploy)
    .option('--dry-run', 'show the plan and change nothing')
    .option('--force', 'back up host edits and overwrite them')
    .option('--working-tree', 'deploy uncommitted work too')
    .option('--builtin', "use the built-in deployer instead of the repo's script");
  add(program, 'rollback', 'undo the last deploy or clean', async () => (await import('./rollback')).rollback)
    .option('--dry-run', 'show the plan and change nothing')
    .option('--force', 'back up what has changed since, and overwrite it');
  add(program, 'clean [paths...]', 'move orphans to quarantine', async () => (await import('./clean')).clean).option(
    '--dry-run',
    'show the plan and change nothing',
  );
  add(
    program,
    'adopt <path>',
    "bring a host's edit into the working tree",
    async () => (await import('./adopt')).adopt,
  );
  add(
    program,
    'restart <service>',
    'restart a service, detached, and confirm that it runs what is deployed',
    async () => (await import('./restart')).restart,
  ).option('--timeout <seconds>', 'how long to wait for the new process', '90');
  add(
    program,
    'install <path>',
    "show a root copy's installer, and run it if you agree",
    async () => (await import('./install')).install,
  );
  add(program, 'log', 'show what was deployed, refused and rolled back', async () => (await import('./log')).log);

  const helper = program.command('helper').description('the restricted lock helper');
  add(helper, 'status', 'show the helper and each lock', async () => (await import('./helper-status')).helperStatus);
  add(helper, 'lock', 'lock every target', async () => (await import('./helper-lock')).helperLock);
  add(
    helper,
    'generate',
    'write a helper, its install.sh and its sudoers lines',
    async () => (await import('./helper-generate')).helperGenerate,
  )
    .requiredOption('--out <dir>', 'where to write them')
    .option('--user <name>', 'the account that deploys (default: this one)')
    .option('--strict', 'ask for a password to unlock');
  add(
    program,
    'gate',
    'check that locked copies match HEAD, before a commit',
    async () => (await import('./gate')).gate,
  ).option('--install', 'run it from the pre-commit hook');

  const fleet = program.command('fleet').description('ask several hosts, over SSH');
  for (const command of [
    add(
      fleet,
      'status [hosts...]',
      "show each host's commit, drift, locks and stale processes",
      async () => (await import('./fleet')).fleetStatus,
    ),
    add(fleet, 'doctor [hosts...]', 'run every rule on each host', async () => (await import('./fleet')).fleetDoctor)
      .addOption(onlyOption())
      .addOption(failOnOption()),
  ]) {
    command
      .option('-i, --inventory <path>', 'take the hosts from this Ansible inventory')
      .option('-l, --limit <pattern>', 'only these groups and hosts of the inventory')
      .option('--repo <path>', 'where the repo is on the hosts (default: as here, relative to the home)')
      .option('--command <program>', 'the CLI on the hosts (default: driftlock)')
      .option('--commit <revision>', 'exit 1 if a host is on another commit than this')
      .addOption(new Option('-F, --ssh-config <file>', 'the SSH configuration to use').env('DRIFTLOCK_SSH_CONFIG'))
      .option('--jobs <count>', 'how many hosts to ask at a time', '8')
      .option('--timeout <seconds>', 'the time limit for each host', '60');
  }

  add(program, 'init', 'write a starting driftlock.json', async () => (await import('./init')).init);
  add(
    program,
    'explain [rule]',
    "print a rule's page, or list the rules",
    async () => (await import('./explain')).explain,
  );
  add(program, 'lsp', 'run the language server', async () => (await import('./lsp')).lsp, [])
    .option('--stdio', 'talk on stdin and stdout, the only transport')
    .addOption(new Option('--clientProcessId <pid>').hideHelp());
  add(program, 'hook', "check an agent's tool call, given on stdin", async () => (await import('./hook')).hook)
    .addOption(new Option('--install <agent>', "add the hook to an agent's settings").choices(AGENTS))
    .addOption(new Option('--guarded').hideHelp());
  add(program, 'mcp', 'run the read-only MCP server', async () => (await import('./mcp')).mcp, []);

  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (!(error instanceof CommanderError)) reportFailure(error);
    // To an agent, 2 means "block this call".
    return !isHook ? 2 : argv.some((word) => word.startsWith('--install')) ? 1 : 0;
  }
}
