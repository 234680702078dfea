import { createHash } from 'node:crypto';
import { mkdir, rm, symlink } from 'node:fs/promises';
import path from 'node:path';

/**
 * A path to `target` that is safe in a task. VS Code expands `${…}` there, `${command:…}` included, and has no escape
 * for it, so such a path is reached through a link.
 */
export async function literalPath(target: string, linkDirectory: string): Promise<string> {
  if (!target.includes('${')) return target;
  const link = path.join(linkDirectory, createHash('sha256').update(target).digest('hex').slice(0, 16));
  await mkdir(linkDirectory, { recursive: true });
  await rm(link, { force: true });
  await symlink(target, link);
  return link;
}
