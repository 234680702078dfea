import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { findProgram } from '../../test/support/programs';
import { Scenario } from '../../test/support/scenario';
import { installLauncher, launcherFile, refreshLauncher } from './launcher';

const LAUNCHER = '~/.local/bin/driftlock';

function scratch() {
  const host = new Scenario();
  for (const name of ['ls', 'head']) host.link(`~/bin/${name}`, findProgram(name));
  const install = (nodeFolder: string, version: string) => {
    const [node, cli] = [`~/${nodeFolder}/node`, `~/it's $(ext)/driftlock.driftlock-${version}/dist/cli.js`];
    host.link(node, process.execPath);
    host.write(cli, `console.log('${version}', ...process.argv.slice(2))`);
    return { home: host.home, node: host.path(node), cli: host.path(cli) };
  };
  const run = () =>
    spawnSync(launcherFile(host.home), ['a b'], { env: { PATH: host.path('~/bin') }, encoding: 'utf8' });
  return { host, install, run };
}

it.each([
  [`servers/Stable-${'a1'.repeat(20)}/server`, `servers/Stable-${'b2'.repeat(20)}/server`],
  ['lib/code-server-4.99.10/lib', 'lib/code-server-4.114.0/lib'],
  ['snap/code/199/usr', 'snap/code/204/usr'],
])('finds the next extension, and the Node that replaced %s', async (before, after) => {
  const { host, install, run } = scratch();
  const old = install(before, '0.9.0');
  await installLauncher(old);
  expect(run().stdout).toBe('0.9.0 a b\n');
  install(after, '0.10.0');
  for (const file of [old.node, old.cli]) host.remove(file);
  expect(run().stdout).toBe('0.10.0 a b\n');
});

it('says that the extension is gone, with a code that blocks no agent', async () => {
  const { host, install, run } = scratch();
  const installation = install('editor', '0.1.0');
  await installLauncher(installation);
  host.remove(installation.cli);
  expect(run()).toMatchObject({ status: 127, stderr: expect.stringContaining('is gone') });
});

it('is renewed where it is, and never made unasked', async () => {
  const { host, install, run } = scratch();
  await refreshLauncher(install('editor', '0.1.0'));
  expect(host.exists(LAUNCHER)).toBe(false);
  await installLauncher(install('editor', '0.1.0'));
  await refreshLauncher(install('editor', '0.2.0'));
  expect(run().stdout).toBe('0.2.0 a b\n');
});

it('leaves a link alone, even one that leads nowhere', async () => {
  const { host, install } = scratch();
  host.link(LAUNCHER, '~/nowhere');
  expect(await installLauncher(install('editor', '0.1.0'))).toBe(false);
  expect([fs.readlinkSync(host.path(LAUNCHER)), host.exists('~/nowhere')]).toEqual([host.path('~/nowhere'), false]);
});
