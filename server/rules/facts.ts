import type { Copy, Source } from '../drift/model';
import type { NewFile } from '../drift/new-files';
import type { OrphanScan } from '../drift/orphans';
import type { Retired } from '../drift/retired';
import type { AgentFacts } from '../agents/facts';
import type { AgentHook } from '../agents/hooks/survey';
import type { Upstream } from '../host/git/repo';
import type { Gap, NeededEntry } from '../loads/gaps';
import type { Layout } from '../loads/layout';
import type { Sibling } from '../loads/siblings';
import type { ExaminedHelper } from '../lock/examine-helper';
import type { Target } from '../lock/targets';
import type { DeployMap, Entry } from '../map/model';
import type { Runtime } from '../runtime/model';
import type { Place } from '../base/place';

/** All that rules may know. It is gathered before any of them runs. */
export interface Facts {
  root: string;
  head: string | undefined;
  map: DeployMap;
  /** Where a finding about the repo as a whole shows. */
  repoPlace: Place;
  copies: readonly Copy[];
  /** Keyed by the source as entries name it. */
  sources: ReadonlyMap<string, Source>;
  /** The new path of each missing source that git saw renamed. */
  renamed: ReadonlyMap<string, string>;
  /** For each other missing source, the tracked path that may have been meant. */
  nearest: ReadonlyMap<string, string>;
  /** The folders and globs whose source is gone, while their dest may hold live files. */
  goneFolders: readonly { source: string; dest: string }[];
  /** Whether a copy should have got a header from whoever wrote it, and has none. */
  lacksHeader: (copy: Copy) => boolean;
  /** The copies whose header names something else than their source in a checkout of this repo. */
  misnamed: readonly { copy: Copy; named: string; checkout: string | undefined; isOtherRepo: boolean }[];
  /** The secrets in the uncommitted work that links show. */
  linkSecrets: readonly LinkSecret[];
  retired: readonly Retired[];
  /** The edited retired copies that can be adopted, each as a copy of the source that replaced its own. */
  retiredEdits: readonly Copy[];
  newFiles: readonly NewFile[];
  /** Its `unreadable` also has the folders in which retired and new files could not be looked for. */
  orphans: OrphanScan;
  /** Files that would be orphans, but that belong to the other commit which the host was deployed from. */
  ofOtherCommit: readonly { dest: string; commit: string }[];
  upstream: Upstream | undefined;
  /** The deployer whose run is unfinished, and whose process is gone. */
  interrupted: 'builtin' | 'script' | undefined;
  /** The folders and files that a killed run had staged, and that no journal names any more. */
  leftoverStaging: readonly string[];
  targets: readonly Target[];
  /** Set where there are lock targets. */
  helper: ExaminedHelper | undefined;
  /** Gathered only where the `runtime` group is asked for. */
  runtime?: Runtime;
  /** Gathered only where the `agent` group is asked for, and there is an agent. */
  agent?: AgentFacts;
  /** Gathered only where the `agent` group is asked for. */
  hooks?: readonly AgentHook[];
  /** "changed by Codex, 14:02", where the hook saw a dest get its present content. */
  changedBy: (dest: string) => string | undefined;
  /** Gathered only where the sources' imports are read. */
  imports?: ImportFacts;
  /** Whether many programs keep files in a folder, as in `~/bin` or an agent's home. */
  isSharedPlace: (folder: string) => boolean;
  /** A path as messages show it. */
  show: (path: string) => string;
}

/** It holds no part of the value. `line` is counted from 1. */
export interface LinkSecret {
  source: string;
  kind: string;
  line: number;
}

/** What the deployed scripts load, and what the map lacks for that. */
export interface ImportFacts {
  gaps: readonly Gap[];
  siblings: readonly Sibling[];
  layout: Layout;
  /** The shell and Python entries that no other loads. */
  scripts: readonly Entry[];
  /** A sentence with the lines to add, modelled on the entry `like`. */
  howToDeclare(pairs: readonly NeededEntry[], like: Entry): string;
}
