import { attempt, lstat, readJsonFile } from '../host/files';
import type { Shape } from './shapes';

export const FORMAT_VERSION = 1;

/** Undefined where the file is absent. One that is damaged, or from a later release, is an error and is left alone. */
export function readStored(file: string, shape: Shape): unknown {
  if (lstat(file).kind === 'absent') return undefined;
  const { value, error } = attempt(() => readJsonFile(file) as Record<string, unknown> | null);
  if (typeof value?.version === 'number' && value.version > FORMAT_VERSION) {
    throw new Error(`${file} was written by a later Driftlock, in format ${value.version}. Update Driftlock`);
  }
  if (value?.version !== FORMAT_VERSION || !shape(value)) {
    throw new Error(
      `${file} can't be read: ${error ?? 'it is not in a known format'}. Move it away to go on without it`,
    );
  }
  return value;
}

export function toStored(document: object): Buffer {
  return Buffer.from(`${JSON.stringify({ version: FORMAT_VERSION, ...document })}\n`);
}
