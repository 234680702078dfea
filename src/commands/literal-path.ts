import { createHash } from 'node:crypto';
import { mkdir, rm, symlink } from 'node:fs/promises';
import path from 'node:path';

/**
 * A path to `target` that is safe in a task. VS Code expands `${…}` there, `${command:…}` included, and has no escape
 * for it, so such a path is reached through a link. The names below the last odd one are kept: they may not exist yet,
 * or be links themselves.
 */
export async function literalPath(target: string, linkDirectory: string): Promise<string> {
  const oddPart = /^.*\$\{[^/]*/s.exec(target)?.[0];
  if (oddPart === undefined) return target;
  const link = path.join(linkDirectory, createHash('sha256').update(oddPart).digest('hex').slice(0, 16));
  await mkdir(linkDirectory, { recursive: true });
  await rm(link, { force: true });
  await symlink(oddPart, link);
  return link + target.slice(oddPart.length);
}
