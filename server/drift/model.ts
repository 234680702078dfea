import type { Disk } from '../host/fs/disk';
import type { Stat } from '../host/fs/files';
import type { Git } from '../host/git/git';
import type { Tree, TreeItem } from '../host/git/objects';
import type { Repo } from '../host/git/repo';
import type { Entry } from '../map/model';
import type { TrackedFiles } from '../map/tracked-files';
import type { Adopted } from '../state/adoptions';
import type { Header } from '../content/header';
import type { Place } from '../base/place';
import type { MergedKeys } from './merge/model';

/** A repo at one commit, with the means to read it. */
export interface Checkout {
  repo: Repo;
  /** HEAD's files; none before the first commit. */
  tree: Tree;
  /** The files that are in HEAD or in the index. */
  tracked: TrackedFiles;
  git: Git;
  disk: Disk;
}

/** An adoption is `partial` once it was committed in part, or discarded. */
export type AdoptionState = 'uncommitted' | 'partial';

export type Verdict =
  | { state: 'in-sync' | 'missing' }
  /**
   * `id` is the version that it equals. With no count, git does not hold these very bytes, but all that they changed.
   * `isCutShort`: an unfinished script wrote only the start of it.
   */
  | { state: 'behind'; commits: number | undefined; id?: string; isCutShort?: true }
  /** A link has `changes`: how what it shows differs from HEAD. A copy whose work left the working tree has a `base`. */
  | { state: 'unreviewed'; stillInTree: boolean; changes?: readonly LinkChange[]; base?: Base }
  /** `adoption` is set if the edit was adopted, but no commit holds all of it. */
  | { state: 'edited' | 'conflict'; onlyLineEndings: boolean; base: Base; adoption?: AdoptionState }
  /** With `repo`, the commit is that of another repo, which deploys to the same dest from this root. */
  | { state: 'other-commit'; commit: string; repo?: string }
  /** Where a link belongs, `standIns` judge what is there as copies. `others` are a folder's files that have no source. */
  | { state: 'wrong-type'; found: string; standIns?: readonly Copy[]; others?: readonly string[] }
  /** `link` is the dest or one of its parents. */
  | { state: 'linked'; link: string; target: string; dangling: boolean }
  /** `cause` is unset where a `map/` finding or an unreadable repo already explains it. */
  | { state: 'unknown'; cause?: string; at?: Place; remedy?: string };

/** The version of its source that an edited copy started from. `unread` are the blobs that this clone could not give. */
export type Base =
  /** A deploy wrote it, a check saw it there, or the copy has every line of the source's only version. */
  | { is: 'known'; id: string }
  /** Another version than those in this clone was deployed. */
  | { is: 'lacking'; id: string | undefined; unread: readonly string[] }
  /**
   * The version closest to the copy. `rivals` are older ones that the copy may descend from just as well, and with
   * `mayBeOlder` it may descend from one that was not read.
   */
  | { is: 'guessed'; id: string; rivals: readonly string[]; mayBeOlder: boolean; unread: readonly string[] };

export interface LinkChange {
  /** Repo-relative. */
  path: string;
  change: 'changed' | 'removed' | 'added';
}

export type State = Verdict['state'];

/** An entry and what stands at its dest. */
export interface Copy<V extends Verdict = Verdict> {
  entry: Entry;
  verdict: V;
  stat: Stat;
  header: Header | undefined;
  /** The source at HEAD. */
  wanted: TreeItem | undefined;
  /** Set for an entry that merges. */
  merge?: MergedKeys;
}

export interface Source {
  /** The tracked file that holds its bytes: itself, or what it links to. */
  path: string;
  committed: TreeItem | undefined;
  /** How the working tree stands to HEAD. `deleted` was committed, and `absent` is in neither. */
  status: 'clean' | 'modified' | 'deleted' | 'untracked' | 'absent';
  /** Git's id for the working file's bytes. */
  id?: string;
  /** As the editor has it, where the file is open. */
  header?: Header;
  /** Why its content can't be compared or deployed. */
  unsupported?: string;
}

/** What a deploy says that it wrote to a dest. */
export interface Deployed {
  /** The hash of the whole file. */
  sha256?: string;
  /** HEAD at the time. */
  commit?: string;
  /** When that was, in milliseconds since 1970. */
  at?: number;
  /** The blob that a check saw at the dest, if no deploy is known to have written there since. */
  seenId?: string;
  adopted?: Adopted;
}

export type DeployRecords = (dest: string) => Deployed;
