import { shellWord } from '../text/words';

/** How the hook starts us. The editor's Node is an Electron, and both paths change when the editor or we are updated. */
export interface Launcher {
  node: string;
  cli: string;
}

const [BEGIN, END] = ['# >>> driftlock gate', '# <<< driftlock gate'];
const BLOCK = new RegExp(`^${BEGIN}\n[^]*?^${END}\n`, 'm');
const SHELL_SHEBANG = /^#![ \t]*(\S*\/env[ \t]+|\S*\/)(ba|da|k|z)?sh\b.*\n/;

export function callsGate(hook: string): boolean {
  return BLOCK.test(hook) || /^[^#\n]*\bdriftlock['"]?[ \t]+gate\b/m.test(hook);
}

export function isShellHook(hook: string): boolean {
  return SHELL_SHEBANG.test(hook);
}

/** A hook that calls the gate by the user's own line stays as it is. */
export function refreshed(hook: string, launcher: Launcher): string {
  return hook.replace(BLOCK, () => gateBlock(launcher));
}

/**
 * A shell hook keeps its path, since hook managers go by `$0`. It runs itself once more for its own part, which may
 * `exit` or `exec`: the gate comes last, so that it deploys nothing which that part rejects or reformats.
 */
export function withGate(shellHook: string, launcher: Launcher): string {
  const ownPartFirst = [
    'if [ "${DRIFTLOCK_OWN_PART:-}" != "$PPID" ]; then',
    '  DRIFTLOCK_OWN_PART=$$ "$0" "$@" || exit',
    '  driftlock_gate',
    '  exit',
    'fi',
  ];
  return shellHook.replace(SHELL_SHEBANG, (shebang) => `${shebang}${gateBlock(launcher)}${ownPartFirst.join('\n')}\n`);
}

/** `kept` is the earlier hook, relative to this one. */
export function newHook(launcher: Launcher, kept: string | undefined): string {
  const keptFirst = [`kept="$(dirname "$0")/${kept}"`, '[ ! -x "$kept" ] || "$kept" "$@" || exit'];
  return `#!/bin/sh\n${gateBlock(launcher)}${[...(kept === undefined ? [] : keptFirst), 'driftlock_gate'].join('\n')}\n`;
}

function gateBlock({ node, cli }: Launcher): string {
  return `${BEGIN}
driftlock_gate() {
  driftlock_node=${shellWord(node)}
  driftlock_cli=${shellWord(cli)}
  [ -x "$driftlock_node" ] || driftlock_node=$(command -v node) || driftlock_node=
  if [ -n "$driftlock_node" ] && [ -f "$driftlock_cli" ]; then
    ELECTRON_RUN_AS_NODE=1 "$driftlock_node" "$driftlock_cli" gate
  elif command -v driftlock >/dev/null; then
    driftlock gate
  else
    echo "driftlock: the gate did NOT check this commit: $driftlock_cli or its Node is gone." >&2
    echo "driftlock: run 'driftlock gate --install', or Install Commit Gate in the editor, again." >&2
  fi
}
${END}
`;
}
