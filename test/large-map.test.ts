import { expect, onTestFinished, test } from 'vitest';
import { LspSession } from './support/lsp-session';
import { sampleHost } from './support/scenario';

test('on a large map, drift is shown first, and what the sources gave stays until it is outdated', async () => {
  const host = sampleHost();
  for (let index = 0; index < 1000; index++) host.write(`jobs/${index}.txt`, `${index}\n`);
  host.write('jobs/open.sh', 'chmod 777 /srv/jobs\n');
  host.configure({ files: [{ source: 'jobs/', dest: '~/jobs/' }] });
  host.commit();
  host.run(process.execPath, `${process.cwd()}/dist/cli.js`, 'deploy', '--builtin');
  const session = new LspSession(host);
  onTestFinished(() => session.stop());
  await session.initialize();
  const codesOf = (file) => session.diagnosticsOf(file).map(({ code }) => code);
  const shows = (file, codes) => expect.poll(() => codesOf(file), { timeout: 10_000 }).toEqual(codes);
  await shows('jobs/open.sh', ['script/destructive']);

  const shown = new Set();
  session.onDiagnostics = () => shown.add(codesOf('jobs/open.sh').join());
  for (const index of [1, 2, 3]) {
    host.append(`~/jobs/${index}.txt`, 'edit\n');
    await shows(`jobs/${index}.txt`, ['drift/edited']);
  }
  expect([...shown]).toEqual(['script/destructive']);

  // One look has both a new early finding and one late finding fewer.
  host.write('jobs/open.sh', 'chmod 755 /srv/jobs\n');
  await shows('jobs/open.sh', ['drift/uncommitted']);
  expect([...shown].at(-2).split(',').sort()).toEqual(['drift/uncommitted', 'script/destructive']);
});
