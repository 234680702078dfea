import fs from 'node:fs';
import { expect, test } from 'vitest';
import { SCRIPT } from './support/host';
import { COPY, sampleHost, SOURCE } from './support/scenario';

const CACHE = '~/.cache/driftlock';

function cachedHost() {
  const host = sampleHost();
  host.register(
    'for file in "$ROOT"/extra/*; do [[ ! -f "$file" ]] || register "$file" "$HOME/extra/${file##*/}"; done',
  );
  host.commit();
  host.write('.env', 'API_TOKEN=hunter2\n');
  host.cli('status');
  return host;
}

const cacheFileOf = (host) => `${CACHE}/${fs.readdirSync(host.path(CACHE)).find((name) => name.startsWith('map-'))}`;

test.each([
  ['the script', (host) => host.register('register ops/paths.py ~/paths.py')],
  ['a sourced file', (host) => host.append('.env', 'AGENT_HOME=/srv/agent\n')],
  ['the environment', (host) => (host.env.AGENT_HOME = '/srv/agent')],
  ['a new config', (host) => host.configure({ files: [{ source: SOURCE, dest: '~/beat.py' }] })],
  ["a glob's directory", (host) => host.write('extra/new.txt', '')],
  ["a plugin's directory", (host) => host.link('~/.hermes/plugins/guard', 'plugins/guard')],
  ['a commit', (host) => host.git('rm', '-rq', 'plugins') + host.git('commit', '-qm', 'Drop the plugin')],
  ['the loss of the script', (host) => host.remove(SCRIPT)],
])('status with a cache equals status without one, after a change to %s', (_, change) => {
  const host = cachedHost();
  const before = host.json('status');
  change(host);
  const cached = host.json('status');
  host.remove(CACHE);
  expect(cached).toEqual(host.json('status'));
  expect(cached).not.toEqual(before);
});

test('it holds no secret, and a damaged one is harmless', () => {
  const host = cachedHost();
  expect(host.read(cacheFileOf(host))).not.toContain('hunter2');
  host.write(cacheFileOf(host), '{"build":');
  expect(host.cli('status').status).toBe(0);
});

test('a deploy writes nothing on its word', () => {
  const host = cachedHost();
  host.edit(cacheFileOf(host), (text) => text.replaceAll(host.path(COPY), host.path('~/forged.py')));
  expect(host.stateOf('~/forged.py')).toBe('missing');
  expect(host.json('deploy', '--builtin').changes).toEqual([]);
});
