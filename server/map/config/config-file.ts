import type { Place } from '../../text/place';
import type { MapError } from '../model';
import type { Config } from './schema';

export const CONFIG_FILE = 'driftlock.json';

export interface ConfigFile {
  config: Config;
  errors: readonly MapError[];
  placeOf(path: (string | number)[]): Place;
}

export type ConfigParser = (file: string, text: string) => ConfigFile;

/** Loaded on demand: most repos have no config, and `status` should not pay for its schema. */
export async function loadConfigParser(): Promise<ConfigParser> {
  return (await import('./parse')).parseConfig;
}
