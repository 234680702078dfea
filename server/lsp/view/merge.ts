import { isUtf8 } from 'node:buffer';
import { sha256 } from '../../drift/content';
import { attempt, readBytes } from '../../host/files';
import { mergeThreeWays } from '../../host/git/merge';
import { stateDirectory } from '../../host/machine';
import { diskWrites, replaceFile } from '../../host/writes';
import { adoptionsFile, readAdoptions } from '../../state/adoptions';
import { audit } from '../../state/audit';
import { toStored } from '../../state/stored';
import { decode } from '../../text/decode';
import { isWithin } from '../../text/paths';
import { stateInWords } from '../state-words';
import type { Merge, MergeOutcome, MergeStart, Obstacle } from './protocol';
import { readSides, type Found } from './sides';
import { isHostEdit } from './states';

const CONFLICT_MARKER = /^(<{7} HEAD|>{7} edited on the host)$/m;

/** Changes nothing: the editor puts the text into the source. */
export async function startMerge(found: Found): Promise<MergeStart | Obstacle> {
  const { facts, inspection } = found.examined;
  const { entry, wanted } = found.copy;
  const { disk, git } = inspection.checkout;
  const [dest, source] = [facts.show(entry.dest), facts.show(entry.source)];
  const sides = await readSides(found);
  if ('obstacle' in sides) return sides;
  if (!isHostEdit(found.copy))
    return { obstacle: `There is nothing to merge: ${dest} is ${stateInWords(found.copy.verdict)}.` };

  const file = disk.real(`${facts.root}/${entry.source}`);
  if (!wanted || facts.sources.get(entry.source)?.status !== 'clean' || !isWithin(facts.root, file)) {
    const obstacle = isAdopted(found, sha256(sides.whole), wanted?.id)
      ? `The edit is already in ${source}. Commit it, then deploy.`
      : `${source} has uncommitted changes, which a merge would overwrite. Commit or stash them first.`;
    return { obstacle };
  }
  if (![sides.head, sides.base, sides.edit].every((side) => isUtf8(side)))
    return { obstacle: `${dest} or its source is not UTF-8. "Adopt Host Edit" merges them byte for byte.` };

  const plain = (side: Buffer): Buffer => Buffer.from(decode(side));
  const merged = await mergeThreeWays(git, {
    ours: plain(sides.head),
    base: plain(sides.base),
    theirs: plain(sides.edit),
  });
  if (!merged) return { obstacle: `${dest} and its source are not text that can be merged.` };
  const untouched = merged.hasConflicts ? [sha256(merged.content)] : [];
  return {
    merge: {
      root: facts.root,
      dest: entry.dest,
      source: file,
      sha256: sha256(sides.whole),
      over: wanted.id,
      untouched,
    },
    text: merged.content.toString(),
  };
}

/** The edit counts as adopted only once the result is in the source, so a merge that is given up lets no deploy by. */
export async function settleMerge(found: Found, merge: Merge, isOpen: boolean): Promise<MergeOutcome> {
  const { entry, wanted, verdict } = found.copy;
  const isClean = found.examined.facts.sources.get(entry.source)?.status === 'clean';
  const isCommitted = isClean && wanted?.id !== merge.over;
  if (isOpen && !isCommitted) return 'open';
  const text = attempt(() => decode(readBytes(merge.source))).value;
  if (text === undefined || verdict.state === 'in-sync') return 'over';
  if (merge.untouched.includes(sha256(Buffer.from(text))) && wanted?.id === merge.over) return 'abandoned';
  if (CONFLICT_MARKER.test(text)) return isOpen ? 'open' : 'unresolved';
  if (attempt(() => sha256(readBytes(entry.dest))).value !== merge.sha256) return 'outdated';
  if (isClean && !isCommitted) {
    await recordAdoption(found, undefined);
    return 'unchanged';
  }
  await recordAdoption(found, merge);
  return isCommitted ? 'committed' : 'uncommitted';
}

function isAdopted({ examined: { inspection }, copy }: Found, hash?: string, over?: string): boolean {
  const adopted = readAdoptions(inspection.machine)[inspection.checkout.disk.physical(copy.entry.dest)];
  return adopted?.sha256 === hash && adopted?.over === over;
}

/** With no merge, it withdraws the record: the result was thrown away. */
async function recordAdoption(found: Found, merge: Merge | undefined): Promise<void> {
  if (isAdopted(found, merge?.sha256, merge?.over)) return;
  const { machine, checkout } = found.examined.inspection;
  const { dest, source } = found.copy.entry;
  const adopted = merge && { sha256: merge.sha256, over: merge.over };
  const dests = { ...readAdoptions(machine), [checkout.disk.physical(dest)]: adopted };
  const { root: repo, head: commit } = checkout.repo;
  diskWrites.makeDirectory(stateDirectory(machine), 'private');
  await replaceFile(diskWrites, adoptionsFile(machine), toStored({ dests }), { mode: 0o600 });
  if (merge)
    audit(diskWrites, machine, { action: 'merge', outcome: 'done', repo, commit, detail: `${dest} into ${source}` });
}
