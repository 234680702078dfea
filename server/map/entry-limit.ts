import { expand } from './expand';
import type { Declaration, MapError } from './model';
import type { RepoView } from './view';

const MAX_ENTRIES = 100_000;

/** Tells where folders take a map past its limit, before all of their entries are made. */
export function tooManyEntries(declarations: readonly Declaration[], view: RepoView): MapError | undefined {
  let total = 0;
  for (const declaration of declarations) {
    const { source, link, declaredAt = { file: view.root } } = declaration;
    const isOne = link || view.files.has(source);
    total += isOne ? 1 : view.files.below(source.replace(/\/$/, '')).length || expand(declaration, view).length;
    if (total > MAX_ENTRIES) {
      const message = `The map is past the limit of ${MAX_ENTRIES.toLocaleString('en-US')} entries.`;
      return { at: declaredAt, message, remedy: 'Deploy fewer files, or split the repo.' };
    }
  }
  return undefined;
}
