import path from 'node:path';
import type { Disk } from '../host/disk';
import { stateDirectory } from '../host/machine';
import { isWithin } from '../text/paths';
import type { RepoView } from './view';

const PROTECTED: readonly [RegExp, string][] = [
  [/\/etc\/sudoers(\.d(\/|$)|$)/, 'is part of the sudo policy'],
  [
    /\/\.(ssh|gnupg)(\/|$)|\/id_(rsa|dsa|ecdsa|ed25519)$|\.(key|p12|pfx)$|key\.pem$|^\/etc\/ssh\/ssh_host_/i,
    'holds keys',
  ],
  [
    /\/\.(env(\.(?!example|sample|template|dist)[\w-]+)?|op\.env|npmrc|pypirc|netrc|pgpass|git-credentials)$|\/\.aws\/credentials$/i,
    'holds secrets',
  ],
  [/^\/etc\/g?shadow$|\/\.?(credentials|oauth_creds)\.json$|\/\.codex\/auth\.json$/i, 'holds secrets'],
  [
    /\/\.hermes\/(profiles\/[^/]+\/)?(auth\.json|auth\/|mcp-tokens\/|[^/]*(oauth|token|secret)[^/]*\.json)/i,
    'holds secrets',
  ],
  [/\/memories\/[^/]+\.md$|\/\.hermes\/(profiles\/[^/]+\/)?memories(\/|$)|\/MEMORY\.md$/, "is an agent's memory"],
];

/** Gives a check that tells why a dest must never be written, if so. */
export function unsafeDests({ root, disk, machine }: RepoView): (dest: string) => string | undefined {
  const state = stateDirectory(machine);
  return (dest) => {
    const physical = disk.physical(dest);
    if (isWithin(root, physical) && linkIntoRepo(disk, root, dest) === undefined) return 'is inside the repo';
    if (isWithin(physical, root)) return 'holds the repo';
    if (isWithin(state, dest)) return "is part of Driftlock's own records";
    return PROTECTED.find(([pattern]) => pattern.test(dest) || (physical !== dest && pattern.test(physical)))?.[1];
  };
}

/** The parent of `dest` that is a link, from outside the repo to a directory in it. */
export function linkIntoRepo(disk: Disk, root: string, dest: string): string | undefined {
  if (!isWithin(root, disk.physical(dest))) return undefined;
  let parent = path.dirname(dest);
  while (parent !== '/' && isWithin(root, disk.physical(parent))) parent = path.dirname(parent);
  // A link to the root is just another name for the repo.
  return disk.stat(parent).kind === 'link' && disk.real(parent) !== root ? parent : undefined;
}
