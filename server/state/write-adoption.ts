import { stateDirectory, type Machine } from '../host/machine';
import { replaceFile, type Writes } from '../host/writes';
import { adoptionsFile, readAdoptions, type Adopted } from './adoptions';
import { toStored } from './stored';

/** Once the result is committed, this copy no longer blocks a deploy. Undefined withdraws that. */
export async function writeAdoption(
  writes: Writes,
  machine: Machine,
  physical: string,
  adopted: Adopted | undefined,
): Promise<void> {
  const dests = { ...readAdoptions(machine), [physical]: adopted };
  writes.makeDirectory(stateDirectory(machine), 'private');
  await replaceFile(writes, adoptionsFile(machine), toStored({ dests }), { mode: 0o600 });
}
