// Runs before the scenarios of the projects in vitest.config.mts that name it.
import fs from 'node:fs';
import os from 'node:os';

process.umask(process.env.DRIFTLOCK_TEST_UMASK!);
if (!os.tmpdir().includes(' ')) process.env.TMPDIR = `${os.tmpdir()}/driftlock homes`;
fs.mkdirSync(os.tmpdir(), { recursive: true });
