import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { parse as parseJson } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { CLI, configuredHost, Scenario } from '../support/scenario';
import { agentHost, callOf, PLUGIN } from './support';

const FILES = {
  claude: '~/.claude/settings.json',
  hermes: '~/.hermes/config.yaml',
  vscode: '~/.copilot/hooks/driftlock.json',
};
const LAUNCHER = '~/.local/bin/driftlock';

const COMMANDS = {
  claude: (text) => parseJson(text).hooks.PreToolUse.at(-1).hooks[0].command,
  hermes: (text) => parseYaml(text).hooks.pre_tool_call[0].command,
  vscode: (text) => parseJson(text).hooks.PreToolUse.at(-1).command,
};

function withLauncher(host = new Scenario()) {
  host.write(LAUNCHER, `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, 0o755);
  return host;
}

test.each(Object.keys(FILES))('the command installed for %s guards the repo from anywhere, with no cache', (agent) => {
  const host = withLauncher(agentHost());
  expect(host.json('hook', '--install', agent)).toMatchObject({ ok: true, changed: true, repos: [host.repo] });
  const command = COMMANDS[agent](host.read(FILES[agent]));
  expect(command).toBe(`${host.path(LAUNCHER)} hook`);
  host.remove('~/.cache');
  const input = JSON.stringify(callOf(host, 'Write', { file_path: `${PLUGIN}/plugin.yaml` }, '/'));
  expect(spawnSync('sh', ['-c', command], { cwd: '/', env: host.env, input }).stdout.toString()).toContain('"deny"');
  expect(host.exists('~/.hermes/shell-hooks-allowlist.json')).toBe(false);
  expect(host.read(FILES[agent])).not.toMatch(/accept|allow/i);
});

test.each([
  ['claude', ''],
  ['claude', '{"model":"a"}'],
  ['claude', '\uFEFF{\r\n\t// mine\r\n\t"z": [1,2], // why\r\n\t"a": 1.0 // last\r\n}\r\n'],
  ['claude', '{\n    "hooks": {\n        "Stop": [],\n    },\n    "env": {}\n}\n'],
  [
    'claude',
    '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "/opt/lint/dist/cli.js hook"}]}]}}\n',
  ],
  ['vscode', '{ "hooks": { "PreToolUse": [ /* none */ ] } }'],
  ['hermes', '# only a comment'],
  ['hermes', '\uFEFFmodel:   a # mine\r\napprovals: {mode: off}\r\n'],
  ['hermes', '---\nprompt: |\n  text\n...\n'],
  ['hermes', 'hooks: {}\nhooks_auto_accept: false\n'],
  ['hermes', 'hooks: {}  # none\r\nb: 1\r\n'],
  ['hermes', 'hooks:\nb: 1\n'],
  ['hermes', 'hooks: null'],
  ['hermes', 'hooks: # {}, for now\n'],
  ['hermes', 'hooks:\n    # mine\n    post_tool_call:\n    - command: a\nb: 1\n'],
  ['hermes', 'hooks:\n  pre_tool_call: []\n'],
  ['hermes', 'hooks:\n  pre_tool_call:\n  - command: a # mine\n'],
  ['hermes', 'hooks:\n  pre_tool_call: # mine\n      - command: a\n'],
])('%s: %j keeps its text, its mode and its link, and a second run changes nothing', (agent, before) => {
  const host = withLauncher();
  host.write('~/dotfiles/settings', before, 0o640);
  host.link(FILES[agent], '~/dotfiles/settings');
  expect(host.cli('hook', '--install', agent)).toMatchObject({ status: 0, stderr: '' });
  const after = host.read('~/dotfiles/settings');
  expect(COMMANDS[agent](after.replace('\uFEFF', ''))).toBe(`${host.path(LAUNCHER)} hook`);
  let at = 0;
  const lost = [
    ...(agent === 'hermes' ? before.replace(/(?<=:) (\{\}|\[\]|null)/, '') : before).replace(/ +(?=[}\]])/g, ''),
  ].filter((character) => (at = after.indexOf(character, at) + 1) === 0);
  expect(lost).toEqual([]);
  expect(after).not.toMatch(before.includes('\r') ? /(?<!\r)\n/ : /\r/);
  expect([host.modeOf('~/dotfiles/settings'), fs.lstatSync(host.path(FILES[agent])).isSymbolicLink()]).toEqual([
    '640',
    true,
  ]);
  expect(host.json('hook', '--install', agent).changed).toBe(false);
  expect(host.read(FILES[agent])).toBe(after);
});

test.each([
  ['claude', '{\n"key": hunter2}', 'line 2 is not valid JSON'],
  ['claude', '[]', 'not an object'],
  ['claude', '{"hooks": {"PreToolUse": {}}}', 'not an array'],
  ['claude', '{"hooks": {}, "hooks": {}}', 'twice'],
  ['claude', '{"a": "\xe9"}', 'not UTF-8'],
  ['hermes', 'a: [hunter2\nb: 1\n', 'line 2'],
  ['hermes', 'hooks: [a]\n', 'not a mapping'],
  ['hermes', 'hooks: {post_tool_call: []}\n', 'style'],
  ['hermes', 'a: &a\n  b: []\nhooks: *a\n', 'style'],
])('%s: %j is refused and left alone', (agent, text, cause) => {
  const host = withLauncher();
  host.write(FILES[agent], Buffer.from(text, 'latin1'));
  const { status, stdout } = host.cli('hook', '--install', agent);
  expect([status, stdout]).toEqual([1, expect.stringContaining(cause)]);
  expect(stdout).not.toContain('hunter2');
  expect(fs.readFileSync(host.path(FILES[agent]), 'latin1')).toBe(text);
});

test.each(Object.keys(FILES))('with no launcher %s is told so, and a later run moves to one', (agent) => {
  const host = new Scenario();
  host.env.PATH = '/nowhere';
  expect(host.cli('hook', '--install', agent).stdout).toContain('stops working when that is updated');
  const before = host.read(FILES[agent]);
  expect(COMMANDS[agent](before)).toBe(`${process.execPath} ${CLI} hook`);
  host.write('~/bin/driftlock', '', 0o755);
  host.env.PATH = host.path('~/bin');
  expect(host.cli('hook', '--install', agent).stdout).not.toContain('stops working');
  expect(host.read(FILES[agent])).toBe(before.replace(`${process.execPath} ${CLI}`, host.path('~/bin/driftlock')));
});

test.each(['/gone/driftlock hook', 'node /extensions/driftlock.driftlock-0.0.1/dist/cli.js hook'])(
  '%s is replaced',
  (command) => {
    const host = withLauncher();
    host.write(FILES.vscode, JSON.stringify({ hooks: { PreToolUse: [{ command }] } }));
    host.cli('hook', '--install', 'vscode');
    expect(JSON.parse(host.read(FILES.vscode)).hooks.PreToolUse).toEqual([{ command: `${host.path(LAUNCHER)} hook` }]);
  },
);

test("the user's own command stays, in Hermes's active profile", () => {
  const host = withLauncher();
  const file = '~/.hermes/profiles/work/config.yaml';
  host.write('~/.hermes/active_profile', 'work\n');
  host.write(file, 'hooks:\n  pre_tool_call:\n    - command: driftlock -C /srv/ops hook\n');
  expect(host.json('hook', '--install', 'hermes')).toMatchObject({ file: host.path(file), changed: false });
});

test('a settings file that is a deployed copy is not made to drift', () => {
  const host = configuredHost({ files: [{ source: 'claude.json', dest: FILES.claude }] }, { 'claude.json': '{}\n' });
  host.cli('deploy');
  expect(host.cli('hook', '--install', 'claude')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('claude.json'),
  });
  expect(host.read(FILES.claude)).toBe('{}\n');
});
