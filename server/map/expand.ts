import path from 'node:path';
import { isNormal, isWithin, withoutTrailingSlash } from '../text/paths';
import type { Declaration, Entry } from './model';
import { isRootCopy } from './root-copy';
import type { RepoView } from './view';

type Files = Pick<RepoView, 'files' | 'root' | 'disk'>;

/** One entry for a file or a link, and one for each tracked file below a directory. */
export function expand(declaration: Declaration, view: Files): Entry[] {
  const { files } = view;
  const source = sourceOf(declaration, view);
  const dest = withoutTrailingSlash(tidy(declaration.dest));

  const below = declaration.link || files.has(source) ? [] : files.below(source);
  if (below.length > 0) {
    const unnamed = { ...declaration, sourceAt: undefined };
    return below.map((file) => entryOf(unnamed, tidy(`${source}/${file}`), `${dest}/${file}`));
  }
  const isIntoDirectory = declaration.dest.endsWith('/') && !declaration.source.endsWith('/') && files.has(source);
  return [entryOf(declaration, source, isIntoDirectory ? path.join(dest, path.basename(source)) : dest)];
}

/** How many entries `expand` would make. */
export function countEntries(declaration: Declaration, view: Files): number {
  const source = sourceOf(declaration, view);
  return declaration.link || view.files.has(source) ? 1 : Math.max(1, view.files.countBelow(source));
}

function sourceOf({ source }: Declaration, { root, disk }: Files): string {
  const written = withoutTrailingSlash(tidy(source));
  const real = written.startsWith('/') ? disk.physical(written) : written;
  return isWithin(root, real) ? path.relative(root, real) || '.' : written;
}

function tidy(file: string): string {
  return isNormal(file) ? file : path.normalize(file);
}

/** A path that is a slice of its script is slow to hash and compare, and keeps that version of the script in memory. */
function detached(file: string): string {
  return Buffer.from(file).toString();
}

function entryOf(declaration: Declaration, source: string, dest: string): Entry {
  const wanted = declaration.header ?? !isRootCopy({ dest, installer: declaration.installer });
  const header = wanted && !declaration.link && /\.(py|sh)$/.test(dest) ? 'required' : 'none';
  const { origin, declaredAt, sourceAt, modes, link, lock, optional, conditional, editable, role, service, installer } =
    declaration;
  // Spelt out, since a spread gives each of thousands of entries a shape of its own, and slows every reader.
  return {
    source: detached(source),
    dest: detached(dest),
    origin,
    declaredAt,
    sourceAt,
    header,
    modes,
    link,
    lock,
    optional,
    conditional,
    editable,
    role,
    service,
    installer,
  };
}
