import type { RepoStatus } from '../../server/lsp/protocol';
import { count, listSome } from '../../server/text/words';
import { asMarkdown, displayPath } from './plain-text';
import type { ServerState } from './summary';

const MAX_REPOS = 5;
const MAX_TARGETS = 10;
const WORST_FIRST = ['unlocked', 'unknown', 'locked'];

/** The status bar item's tooltip, as Markdown. */
export function tooltip(server: ServerState, repos: RepoStatus[]): string {
  if (server === 'stopped') return 'The language server has stopped, so nothing is being checked. Click to restart it.';
  if (server === 'starting') return 'The language server is starting.';
  return atMost(MAX_REPOS, repos, describeRepo).join('\n\n---\n\n');
}

function describeRepo(repo: RepoStatus): string {
  const targets = repo.targets.toSorted((a, b) => WORST_FIRST.indexOf(a.lock) - WORST_FIRST.indexOf(b.lock));
  const rows = atMost(MAX_TARGETS, targets, describeTarget).map((row) => `- ${row}`);
  return [
    `**${asMarkdown(displayPath(repo.root))}**`,
    repo.deploying ? 'A deploy is under way.' : '',
    repo.unchecked === undefined ? '' : `Not checked: ${asMarkdown(repo.unchecked)}`,
    describeDrift(repo),
    ...atMost(MAX_TARGETS, repo.stale, describeStale),
    rows.join('\n'),
  ]
    .filter((paragraph) => paragraph !== '')
    .join('\n\n');
}

function describeDrift({ entries, drifted, unchecked, lock }: RepoStatus): string {
  const total = count(entries, 'entry', 'entries');
  if (unchecked !== undefined) return drifted > 0 ? `${total}, at least ${drifted} drifted.` : '';
  const drift = `${total}, ${drifted > 0 ? drifted : 'none'} drifted.`;
  return lock === 'none' ? `${drift} Nothing is meant to be locked.` : drift;
}

function describeStale({ name, pids }: RepoStatus['stale'][number]): string {
  return `**Needs a restart**: ${asMarkdown(`${displayPath(name)} (pid ${listSome(pids.map(String))})`)}`;
}

function describeTarget({ path, lock }: RepoStatus['targets'][number]): string {
  return `${lock === 'locked' ? lock : `**${lock}**`}: ${asMarkdown(displayPath(path))}`;
}

function atMost<T>(limit: number, items: T[], describe: (item: T) => string): string[] {
  const shown = items.slice(0, limit).map(describe);
  return items.length > limit ? [...shown, `and ${items.length - limit} more`] : shown;
}
