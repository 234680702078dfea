import { countEntries } from './expand';
import type { Declaration, MapError } from './model';
import type { RepoView } from './view';

const MAX_ENTRIES = 100_000;

/** Tells where folders take a map past its limit, before any folder is listed. */
export function tooManyEntries(declarations: readonly Declaration[], view: RepoView): MapError | undefined {
  let total = 0;
  for (const declaration of declarations) {
    total += countEntries(declaration, view);
    if (total > MAX_ENTRIES) {
      const message = `The map is past the limit of ${MAX_ENTRIES.toLocaleString('en-US')} entries.`;
      return {
        at: declaration.declaredAt ?? { file: view.root },
        message,
        remedy: 'Deploy fewer files, or split the repo.',
      };
    }
  }
  return undefined;
}
