import { MAX_COMPARED_BYTES, sha256 } from '../drift/content';
import { stripEvenIfDamaged } from '../drift/header';
import type { Copy } from '../drift/model';
import type { Examined } from '../engine/doctor';
import { lstat, readBytes } from '../host/files';
import { mergeThreeWays } from '../host/git/merge';
import { blobId, readBlobs } from '../host/git/objects';
import { replaceFile } from '../host/writes';
import { readRecord, recordFile } from '../state/record';
import { toStored } from '../state/stored';
import { isWithin } from '../text/paths';
import type { Effects } from './context';
import { Refused } from './operator';

export type Adoption = 'unchanged' | 'copied' | 'merged' | 'conflicts';

/** Brings a host's edit into the working tree. The copy is not touched, and neither is uncommitted work. */
export async function adopt(
  { facts, inspection }: Examined,
  { entry, verdict, stat }: Copy,
  { machine, writes }: Effects,
): Promise<Adoption> {
  const { repo, disk, git } = inspection.checkout;
  const refused = (message: string, remedy: string): Refused => new Refused([{ dest: entry.dest, message, remedy }]);
  const name = facts.show(entry.dest);
  if (verdict.state === 'in-sync') return 'unchanged';
  if (verdict.state !== 'edited' && verdict.state !== 'conflict' && verdict.state !== 'unreviewed') {
    throw refused(
      `${name} holds no edit to adopt: its state is ${verdict.state}.`,
      '`driftlock doctor` tells what to do.',
    );
  }
  if (stat.size > MAX_COMPARED_BYTES)
    throw refused(`${name} is larger than the limit of ${MAX_COMPARED_BYTES >> 20} MiB.`, 'Copy it by hand.');

  const copy = readBytes(entry.dest);
  const edited = entry.header === 'none' ? copy : stripEvenIfDamaged(copy);
  const source = facts.sources.get(entry.source);
  const file = disk.real(`${repo.root}/${entry.source}`);
  if (source?.id === blobId(repo.algorithm, edited)) return 'unchanged';
  const dirty = refused(
    `${facts.show(entry.source)} has uncommitted changes, which adopting would overwrite.`,
    'Commit or stash them first.',
  );
  if (source?.status !== 'clean' || !isWithin(repo.root, file)) throw dirty;

  const ours = readBytes(file);
  const baseId = verdict.state === 'conflict' ? verdict.base : undefined;
  const base = baseId === undefined ? undefined : (await readBlobs(git, [baseId])).get(baseId);
  const merged = base && (await mergeThreeWays(git, { ours, base, theirs: edited }));
  if (base && !merged)
    throw refused(
      `${name} and its source have both changed, and are not text that can be merged.`,
      'Choose one by hand.',
    );

  const { mode, owner, group } = lstat(file);
  if (blobId(repo.algorithm, readBytes(file)) !== source.id) throw dirty;
  await replaceFile(writes, file, merged?.content ?? edited, {
    mode,
    owner: machine.isRoot ? { uid: owner, gid: group } : undefined,
  });
  if (!merged) return 'copied';

  // The copy equals no commit even once the merge is committed. On record, it no longer blocks the deploy that replaces it.
  const dests = {
    ...readRecord(machine),
    [disk.physical(entry.dest)]: { sha256: sha256(copy), commit: repo.head, at: Date.now() },
  };
  await replaceFile(writes, recordFile(machine), toStored({ dests }), { mode: 0o600 });
  return merged.hasConflicts ? 'conflicts' : 'merged';
}
