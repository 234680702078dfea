import path from 'node:path';
import { placesIn } from '../text/place';
import type { LockTarget, MapError, Unresolved } from './model';
import { readHelperScript } from './script';
import { shellEnvironment, type RepoView } from './view';

export interface HelperMap {
  targets: LockTarget[];
  tokens: readonly string[];
  unresolved: Unresolved[];
  errors: MapError[];
}

/** `file` holds the text; `installedAt` is what the helper would see as its own path. */
export function mapFromHelper(view: RepoView, file: string, text: string, installedAt: string): HelperMap {
  const helper = readHelperScript(text, { ...shellEnvironment(view, installedAt, {}), inherited: {} });
  const placeOf = placesIn(file, text);
  const map: HelperMap = { targets: [], tokens: helper.tokens, unresolved: [], errors: [] };
  for (const { value, unresolved, span, text: written } of helper.targets) {
    if (value?.startsWith('/')) map.targets.push({ path: path.resolve(value), declaredAt: placeOf(span) });
    else map.unresolved.push({ at: placeOf(span), cause: unresolved ?? 'a relative path', text: written });
  }
  map.errors = helper.errors.map(({ span, message }) => ({ at: placeOf(span), message }));
  return map;
}

export function defaultHelperPath(platform: NodeJS.Platform, source: string | undefined): string {
  const directory = platform === 'darwin' ? '/usr/local/bin' : '/usr/local/sbin';
  return path.join(directory, path.basename(source ?? 'driftlock-helper'));
}
