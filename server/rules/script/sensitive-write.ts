import type { Invocation } from '../../shell/walk/model';
import { collect } from '../../text/collections';
import type { Hit, Lint } from '../lint';
import { altersContent, type Change } from './reading/changes';
import { belowHome } from './reading/homes';
import { changesIn, commandsOf, distinct } from './reading/walks';

const SSH_FILE = /\/\.ssh\/(?!.*\.(bak|old|tmp)$)|^\/etc\/ssh\/sshd?_config(\.d\/[^/]+)?$/;
const HOME_START_UP =
  /^\/(\.(bashrc|bash_(profile|login)|profile|z(shrc|shenv|profile|login))|\.config\/fish\/config\.fish)$/;
const SYSTEM_START_UP = /^\/etc\/(profile(\.d\/[^/]+)?|bash\.bashrc|bashrc|(zsh\/)?zsh(rc|env))$/;
const AGENT_ENV = /(\/\.hermes|^\$\{HERMES_HOME\})(\/profiles\/[^/]+)?\/\.env$/;
const CREDENTIALS =
  /\/(auth\.json|\.?credentials(\.json)?|[\w.-]*(creds|oauth|tokens?|secrets?)\.json|\.netrc|\.pgpass|\.git-credentials)$/;

function sensitiveKind(path: string): string | undefined {
  if (SSH_FILE.test(path)) return 'an SSH file, which decides who is trusted';
  if (AGENT_ENV.test(path)) return "the agent's .env, which holds its keys and switches";
  const startsShells = SYSTEM_START_UP.test(path) || HOME_START_UP.test(belowHome(path) ?? '');
  return startsShells ? 'a start-up file, which every later shell runs' : undefined;
}

function isPrivateUmask({ name, args }: Invocation): boolean {
  return name === 'umask' && /^[0-7]*[67][67]$|go=$/.test(args[0]?.text ?? '');
}

export const sensitiveWrite: Lint = {
  id: 'script/sensitive-write',
  level: 'warning',
  judgesCommands: true,
  summary: "A script writes SSH files, shell start-up files or the agent's `.env`, or a credential file with no mode.",
  details:
    'The first three outlast the script and widen what later sessions may do. A credential file made under the usual umask is readable by every user; `umask 077` before it, or a `chmod` of it, passes.',
  lint(file) {
    const commands = commandsOf(file);
    const changes = changesIn(file);
    const hasMode = ({ path }: Change): boolean =>
      commands.some(isPrivateUmask) || changes.some((other) => other.path === path && other.mode !== undefined);
    const hitFor = (change: Change): Hit[] => {
      const { how, path, by } = change;
      const kind = sensitiveKind(path);
      if (kind) {
        const remedy = 'Leave that file to its owner: print the line for them to add.';
        return [{ span: by.span, message: `this writes ${kind}.`, remedy }];
      }
      if (how === 'copy' || how === 'edit' || !CREDENTIALS.test(path) || hasMode(change)) return [];
      const remedy = 'Set `umask 077` first, or create the file with mode 600.';
      return [{ span: by.span, message: 'this writes a credential file with no mode, so others may read it.', remedy }];
    };
    return distinct(collect(changes.filter(altersContent), hitFor));
  },
};
