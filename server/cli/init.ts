import { Inspector } from '../engine/inspector';
import { codeOf } from '../host/errors';
import { createFile } from '../host/writes';
import { CONFIG_FILE } from '../map/config/config-file';
import type { Config } from '../map/config/schema';
import { count, printable } from '../text/words';
import type { Context, ExitCode } from './context';
import { MARKS } from './report/marks';

export async function init({ directory, machine, out }: Context): Promise<ExitCode> {
  const { map, checkout } = await new Inspector(directory, machine).readMaps();
  const file = `${checkout.repo.root}/${CONFIG_FILE}`;
  const { source, token } = map.helper;
  // The helper's path is left out, since it differs between Linux and macOS.
  const config: Config = {
    script: map.script?.source,
    helper: source === undefined ? undefined : { source, token },
    files: [],
  };

  try {
    createFile(file, `${JSON.stringify(config, null, 2)}\n`, 0o666);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    process.stderr.write(`driftlock: ${printable(file)} already exists, and was left as it is\n`);
    return 1;
  }
  out.json({ file, config });
  out.line(MARKS.done, `Wrote ${out.path(file)}.`);
  if (map.script)
    out.line(
      `  ${map.script.source} is the register script, with ${count(map.entries.length, 'entry', 'entries')} in all.`,
    );
  if (source !== undefined)
    out.line(`  ${source} is the lock helper, with ${count(map.lockTargets.length, 'target')}.`);
  out.line(
    '  Add entries under "files", such as { "source": "scripts/", "dest": "~/.agent/scripts/" }, and commit it.',
  );
  return 0;
}
