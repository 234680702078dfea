import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { Inspector } from '../../server/engine/inspector';
import type { Machine } from '../../server/host/machine';
import { generateFiles } from '../../server/lock/generate';
import { describeWith } from '../support/prerequisites';
import { configuredHost, sampleHost, type Scenario } from '../support/scenario';
import { CONFIG, GUARD, GUARD_COPY, HELPER, OUT } from './hosts';

const hostWith = (config: object = {}) => configuredHost({ ...CONFIG, ...config }, { [GUARD]: '\n', 'tool.sh': '\n' });
const generate = (host: Scenario, ...options: string[]) =>
  host.json('helper', 'generate', '--out', host.path(OUT), '--user', 'agent', ...options);
const locking = (...dests: string[]) => ({ files: dests.map((dest) => ({ source: GUARD, dest, lock: true })) });
const ODD_DESTS = ['~/a b/it\'s "x"', '~/$(true)/`true`', '~/-n\\', '~/‘é’ @MARK@ $&'];

async function committedMap(host: Scenario, machine: Partial<Machine> = {}) {
  return (await new Inspector(host.repo, { ...host.machine, ...machine }).readMaps()).committedMap;
}

it('reads the map from HEAD, and says so', () => {
  const host = hostWith();
  host.configure({ ...CONFIG, ...locking('~/other') });
  expect(generate(host)).toMatchObject({
    targets: [host.path(GUARD_COPY)],
    notes: expect.arrayContaining([expect.stringContaining('driftlock.json has uncommitted changes')]),
  });
});

it('gives the same bytes once the helper is committed, under any name and for any account', async () => {
  const host = hostWith({ ...locking(...ODD_DESTS), helper: undefined });
  generate(host);
  const first = host.read(`${OUT}/driftlock-helper`);
  host.write('ops/other-name.sh', first);
  host.configure({});
  host.commit();
  expect(generate(host, '--user', 'other', '--strict').ok).toBe(true);
  expect(host.read(`${OUT}/driftlock-helper`)).toBe(first);

  const { helper, lockTargets, unresolved, syntaxErrors } = await committedMap(host, { platform: 'linux' });
  expect(helper).toMatchObject({ path: '/usr/local/sbin/driftlock-helper', token: '--deploy' });
  expect(lockTargets.map(({ path }) => path).sort()).toEqual(
    [helper.path, ...ODD_DESTS.map((dest) => host.path(dest))].sort(),
  );
  expect([...unresolved, ...syntaxErrors]).toEqual([]);
});

it('gives the lock list on a Mac with another home', async () => {
  const host = hostWith({ helper: undefined, files: [] });
  const spec = { name: 'lock', directory: undefined, source: undefined, token: 'open', targets: ['~/a'] };
  const [helper] = generateFiles(
    { ...spec, orchestrators: { users: [], hosts: [] } },
    { helperPath: HELPER, account: 'agent', repo: host.repo, strict: false },
  );
  host.write('ops/lock', helper!.text);
  host.commit();
  expect(await committedMap(host, { platform: 'darwin', home: '/Users/ada' })).toMatchObject({
    helper: { path: '/usr/local/bin/lock', token: 'open' },
    lockTargets: [{ path: '/usr/local/bin/lock' }, { path: '/Users/ada/a' }],
  });
});

it("holds other roles' targets, and those of the helper that it replaces", () => {
  const host = sampleHost({ helper: true });
  host.configure({
    roles: { orch: { hosts: ['elsewhere'] } },
    files: [{ source: 'ops/dashboard.py', dest: '~/dashboard.py', lock: true, role: 'orch' }],
  });
  host.commit();
  const targets = ['~/.agent/hooks/pre-commit', '~/.hermes/plugins/guard/__init__.py', '~/dashboard.py'];
  expect(generate(host).targets).toEqual(targets.map((target) => host.path(target)));
});

it('names a target as it will be once a link into the repo is converted', () => {
  const host = hostWith();
  host.link('~/.agent/guard', 'guard');
  expect(generate(host).targets).toEqual([host.path(GUARD_COPY)]);
});

it('grants exact argument lists, and update only with a password', () => {
  const host = hostWith({ roles: { orch: { users: ['ops'] } } });
  generate(host, '--strict');
  const grants = host.read(`${OUT}/sudoers`).match(/^[^#\n].*/gm)!;
  expect(grants.map((line) => line.replace(' ALL=(root)', '').replace(` ${HELPER}`, ''))).toEqual([
    'agent NOPASSWD: status',
    'agent NOPASSWD: lock',
    'agent PASSWD: unlock --deploy',
    'agent PASSWD: update --deploy',
    'ops NOPASSWD: status',
    'ops NOPASSWD: lock',
    'ops PASSWD: unlock --orchestrator',
    'ops PASSWD: update --orchestrator',
  ]);
});

it.each([
  ['a\\nb', locking('~/a\nb'), []],
  ['holds keys', locking('~/.ssh/authorized_keys'), []],
  ['$UNSET has no known value', locking('~/a', '${UNSET}/b'), []],
  ['nothing to lock', { files: [] }, []],
  ['"a b"', { helper: { path: '/usr/local/sbin/a b' } }, []],
  ['"install.sh"', { helper: { path: '/usr/local/sbin/install.sh' } }, []],
  ['never be run', { helper: { path: '~/lock' } }, []],
  ['"ALL"', {}, ['--user', 'ALL']],
  ['"a, b"', { roles: { orch: { users: ['a, b'] } } }, []],
])('refuses by name, and writes nothing: %s', (named, config, options) => {
  const host = hostWith(config);
  expect(generate(host, ...options)).toMatchObject({
    ok: false,
    refusals: [{ message: expect.stringContaining(named) }],
  });
  expect(host.exists(OUT)).toBe(false);
});

it("overwrites no file of someone else's, and writes no live policy", () => {
  const host = hostWith();
  host.write(`${OUT}/install.sh`, 'mine\n');
  expect(generate(host).refusals).toMatchObject([{ message: expect.stringContaining('install.sh exists') }]);
  expect(fs.readdirSync(host.path(OUT))).toEqual(['install.sh']);
  expect(generate(host, '--out', host.path('~/etc/sudoers.d')).ok).toBe(false);
  expect(host.exists('~/etc')).toBe(false);
});

describeWith(['shellcheck'], 'the generated scripts', () => {
  it('pass shellcheck, and use nothing that came after bash 3.2', () => {
    const host = hostWith({ ...locking(...ODD_DESTS), helper: undefined });
    generate(host);
    const scripts = ['driftlock-helper', 'install.sh'].map((name) => host.path(`${OUT}/${name}`));
    expect(spawnSync('shellcheck', scripts, { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
    const newer =
      /mapfile|readarray|coproc|(declare|local) -[Agn]|\$\{\w+(,|\^|@)|&>>|\|&|;&|\[\[ -v|%\(|\{\w+\}[<>]|\[-1]/;
    for (const script of scripts) expect(host.read(script)).not.toMatch(newer);
  });
});
