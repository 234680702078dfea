import { MarkupKind, type Hover } from 'vscode-languageserver/node';
import type { Copy } from '../../drift/model';
import { isDrifted } from '../../engine/inspector';
import type { Entry } from '../../map/model';
import { holds, type Position } from '../../text/place';
import { codeSpan, count, shortCommit } from '../../text/words';
import { lastDeployOf } from '../last-deploys';
import type { RepoIndex } from '../repo-index';
import { LOCK_WORDS, stateInWords, tallyStates } from '../state-words';

const MAX_LISTED = 8;

export function hoverAt(repo: RepoIndex, file: string, position: Position): Hover | undefined {
  const line = repo.lineAt(file, position);
  if (!line) return undefined;
  const entries = repo.entriesOn(line);
  const [first] = entries;
  const paragraphs = first && entries.length === 1 ? aboutOne(repo, first) : aboutMany(repo, entries);
  const range = [line.source, line.dest].find((word) => word && holds(word, position)) ?? line.range;
  return { range, contents: { kind: MarkupKind.Markdown, value: paragraphs.join('\n\n') } };
}

function aboutOne(repo: RepoIndex, entry: Entry): string[] {
  const copy = repo.copyOf(entry);
  const destination = `${entry.link ? 'Linked from' : 'Deploys to'} ${codeSpan(entry.dest)}`;
  if (!copy) return [destination, whyUnchecked(repo, entry)];
  const cause = copy.verdict.state === 'unknown' ? copy.verdict.cause : undefined;
  const state = `State: **${stateInWords(copy.verdict)}**${cause ? ` (${codeSpan(cause)})` : ''}`;
  const lock = `Lock: ${LOCK_WORDS[repo.lockOf(copy)] ?? 'none'}`;
  return [destination, [state, lock, `Last deploy: ${lastDeploy(repo, copy)}`].join('  \n')];
}

function aboutMany(repo: RepoIndex, entries: readonly Entry[]): string[] {
  const copies = entries.flatMap((entry) => repo.copyOf(entry) ?? []);
  const elsewhere = entries.length - copies.length;
  const tally = [...tallyStates(copies), ...(elsewhere > 0 ? [`${elsewhere} not on this host`] : [])];
  const needsCare = (copy: Copy): boolean => isDrifted(copy) || repo.lockOf(copy) === 'unlocked';
  const rows = [...copies.filter(needsCare), ...copies.filter((copy) => !needsCare(copy))]
    .slice(0, MAX_LISTED)
    .map((copy) => {
      const words = [stateInWords(copy.verdict), LOCK_WORDS[repo.lockOf(copy)]].filter(Boolean);
      return `- ${codeSpan(copy.entry.dest)}: ${words.join(', ')}`;
    });
  const more = copies.length > MAX_LISTED ? [`- and ${copies.length - MAX_LISTED} more`] : [];
  return [`**${count(entries.length, 'file')}**: ${tally.join(', ')}`, [...rows, ...more].join('\n')];
}

function whyUnchecked({ inspection: { map } }: RepoIndex, { dest, role }: Entry): string {
  if (map.foreignDests.includes(dest))
    return `For ${role ? `the role ${codeSpan(role)}` : 'a role'}, which this host lacks.`;
  const rival = map.entries.find((entry) => entry.dest === dest && !entry.optional);
  return rival
    ? `Overridden: this dest comes from ${codeSpan(rival.source)}.`
    : 'Optional, and not deployed on this host.';
}

function lastDeploy(repo: RepoIndex, { entry }: Copy): string {
  const { at, commit, sha256 } = lastDeployOf(repo.inspection, entry.dest) ?? {};
  if (!at || (commit ?? sha256) === undefined) return 'not on record';
  // Swedish spells a local time as ISO 8601 does.
  const time = new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  return commit ? `${time}, from ${codeSpan(shortCommit(commit))}` : time;
}
