import type { Look, State } from '../../server/lsp/view/protocol';

const [ERROR, WARNING, GOOD] = ['list.errorForeground', 'list.warningForeground', 'testing.iconPassed'];

/** A codicon and its theme colour. Files and folders take theirs from the icon theme. */
export const LOOKS: Record<Exclude<Look, 'file' | 'folder'>, [icon: string, colour?: string]> = {
  conflict: ['git-merge', ERROR],
  edited: ['edit', ERROR],
  unreviewed: ['eye-closed', WARNING],
  missing: ['circle-slash', WARNING],
  behind: ['arrow-down', WARNING],
  'other-commit': ['git-branch', WARNING],
  linked: ['file-symlink-file', WARNING],
  'wrong-type': ['error', ERROR],
  unknown: ['question', WARNING],
  'in-sync': ['check', GOOD],
  unchecked: ['warning', WARNING],
  orphans: ['archive', WARNING],
  services: ['server-process'],
  history: ['history'],
  repo: ['repo'],
  range: ['layers'],
  locked: ['lock', GOOD],
  unlocked: ['unlock', ERROR],
  running: ['pulse', GOOD],
  stale: ['server-process', WARNING],
  stopped: ['circle-large-outline'],
  done: ['pass', GOOD],
  failed: ['error', ERROR],
  refused: ['circle-slash', WARNING],
};

/** Signs rather than letters, which git's badges beside them use. */
export const BADGES: Record<State, string | undefined> = {
  conflict: '⇅',
  edited: '≠',
  unreviewed: '↑',
  missing: '∅',
  behind: '↓',
  'other-commit': '↔',
  linked: '→',
  'wrong-type': '×',
  unknown: '?',
  'in-sync': undefined,
};
