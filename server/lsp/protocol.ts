/** What Driftlock adds to LSP. The extension imports this file, so it imports nothing. */

export interface InitializationOptions {
  /** False in an untrusted workspace: only the open text is linted. Default true. */
  trusted?: boolean;
  /** False leaves changes to the sweep, for file systems that send no events. Default true. */
  watch?: boolean;
  /** True for a client that answers the requests of `remedies/protocol.ts`. Others get text fixes only. */
  runsActions?: boolean;
}

/** Sent by the server once it has looked at every folder, and whenever the answer changes. */
export const STATUS_NOTIFICATION = 'driftlock/status';

export interface StatusParams {
  /** One for each repo in the workspace that has a map. */
  repos: RepoStatus[];
}

export interface RepoStatus {
  root: string;
  /** The worst state among the targets; `none` where nothing is meant to be locked. */
  lock: 'locked' | 'unlocked' | 'unknown' | 'none';
  deploying: boolean;
  entries: number;
  /** Copies out of sync, and orphans. */
  drifted: number;
  /** Why the repo, its map or a copy could not be checked. The counts are then no proof of health. */
  unchecked?: string;
  targets: { path: string; lock: 'locked' | 'unlocked' | 'unknown' }[];
  /** What runs old code: a service by its name, or a script by its dest. */
  stale: { name: string; isService: boolean; pids: number[] }[];
  /** The services that `driftlock restart` can restart. */
  services: string[];
  /** The root copies that `driftlock install` can install. */
  installable: { dest: string; isStale: boolean }[];
}
