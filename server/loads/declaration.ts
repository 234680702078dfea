import type { DeployMap, Entry } from '../map/model';
import { CONFIG_FILE } from '../map/config/config-file';
import { abbreviate, isWithin } from '../text/paths';
import type { Pair } from './gaps';

export interface Declarer {
  map: DeployMap;
  home: string;
  /** The line that declares an entry. */
  lineOf(entry: Entry): string;
}

/** Says which lines to add for these pairs, in the manner of the entry `like`. */
export function howToDeclare(pairs: readonly Pair[], like: Entry, declarer: Declarer): string {
  const { map, home } = declarer;
  const { role } = like;
  if (!map.script || like.origin === 'config') {
    const items = pairs.map(({ source, dest }) => {
      const fields = Object.entries({ source, dest: abbreviate(dest, home), ...(role && { role }) });
      return `\`{ ${fields.map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(', ')} }\``;
    });
    return `Add ${items.join(' and ')} to "files" in ${CONFIG_FILE}.`;
  }
  const bases = [...basesIn(declarer.lineOf(like), like.dest), { written: '${HOME}', directory: home }];
  const lines = pairs.map(({ source, dest }) => {
    const { written, directory } = bases.find((base) => isWithin(base.directory, dest)) ?? {
      written: '',
      directory: '',
    };
    return `\`${role ? `register_${role}` : 'register'} "${escaped(source)}" "${written}${escaped(dest.slice(directory.length))}"\``;
  });
  return `Add ${lines.join(' and ')} to ${map.script.source}.`;
}

/** The variable that a line starts its dest with, and the directory that this must stand for. */
function basesIn(line: string, dest: string): { written: string; directory: string }[] {
  return [...line.matchAll(/\s"?(\$\w+|\$\{\w+\})"?(\/[^"$]+?)(?="|\s|$)/g)]
    .flatMap(([, written = '', rest = '']) =>
      dest.endsWith(rest) ? { written, directory: dest.slice(0, -rest.length) } : [],
    )
    .slice(-1);
}

function escaped(text: string): string {
  return text.replace(/["$`\\]/g, '\\$&');
}
