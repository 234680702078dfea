import fs from 'node:fs';
import type { CodeAction } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { expect, test } from 'vitest';
import { FAKE } from './support/fake-secrets';
import { CONFIG, ENV, hermesHost, MANAGED, mcpServer } from './support/hermes';
import { LspClient } from './support/lsp-client';
import { configuredHost, sampleHost, type Scenario } from './support/scenario';

const OFF = 'approvals:\n  mode: off\n';
const MANUAL = 'approvals:\n  mode: manual\n';

const rulesOf = (host: Scenario, ...args: string[]) => host.json('doctor', ...args).findings.map(({ rule }) => rule);

function actionsOn(client: LspClient, file: string, line: number): Promise<CodeAction[]> {
  const range = { start: { line, character: 0 }, end: { line, character: 0 } };
  const request = { textDocument: { uri: client.uriOf(file) }, range, context: { diagnostics: [] } };
  return client.connection.sendRequest('textDocument/codeAction', request);
}

test('the doctor audits with no map, and outside a repo when asked only for that', () => {
  const host = hermesHost({ [CONFIG]: OFF, 'agent/.env': 'HERMES_YOLO_MODE=1' });
  expect(rulesOf(host)).toEqual(['agent/approvals-off', 'agent/yolo']);
  expect(host.cli('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('only the agent group ran') });
  expect(host.cli('doctor', '--only', 'drift').status).toBe(2);
  host.remove('.git');
  expect(rulesOf(host, '--only', 'script,agent')).toEqual(['agent/approvals-off']);
  expect(host.cli('doctor').status).toBe(2);
});

test('with nothing to check, only a doctor that needed a map fails', () => {
  const host = hermesHost({ 'config.yaml': 'title: a\n' });
  expect([host.cli('doctor').status, host.cli('doctor', '--only', 'agent').status]).toEqual([2, 0]);
});

test('HERMES_HOME may name a profile', () => {
  const host = hermesHost({ '~/h/config.yaml': OFF, '~/h/profiles/a/config.yaml': OFF, [CONFIG]: 'a: [' });
  host.env.HERMES_HOME = host.path('~/h/profiles/a');
  expect(rulesOf(host)).toEqual(['agent/approvals-off', 'agent/approvals-off']);
});

test('a deployed config is one finding, and a comment in the copy silences nothing', () => {
  const host = configuredHost({ files: [{ source: 'a.yaml', dest: CONFIG }] }, { 'a.yaml': OFF });
  expect(host.cli('deploy').status).toBe(0);
  expect(host.json('doctor', '--only', 'agent').findings).toMatchObject([{ file: host.path('a.yaml'), line: 2 }]);
  host.write('a.yaml', MANUAL);
  host.write(CONFIG, OFF.replace('off', 'off # driftlock-ignore agent/approvals-off: a VM'));
  expect(rulesOf(host, '--only', 'agent')).toEqual(['agent/approvals-off']);
  host.configure({});
  host.commit();
  expect(host.json('doctor', '--only', 'agent').summary).toMatchObject({ error: 0, silenced: 1 });
});

test('an open deployed copy shows its finding too', async () => {
  const host = configuredHost({ files: [{ source: 'a.yaml', dest: CONFIG }] }, { 'a.yaml': OFF });
  host.cli('deploy');
  const client = await LspClient.start(host);
  await client.shows({ 'a.yaml': ['agent/approvals-off'] });
  client.open(CONFIG);
  await client.shows({ 'a.yaml': ['agent/approvals-off'], [CONFIG]: ['header/deployed-copy', 'agent/approvals-off'] });
});

test('--fix makes credentials private, follows no link and changes no setting', () => {
  const host = hermesHost({ [CONFIG]: OFF });
  for (const file of [ENV, '~/shared.json']) host.write(file, '', 0o644);
  host.link('~/.hermes/auth.json', '~/shared.json');
  const { fixes } = host.json('doctor', '--fix');
  expect(fixes).toEqual({ done: [`Made ${ENV} private.`], refused: [expect.stringContaining('linked')] });
  expect([host.modeOf(ENV), host.modeOf('~/shared.json'), host.read(CONFIG)]).toEqual(['600', '644', OFF]);
});

test('a planted secret reaches no report, message or file of ours', async () => {
  const secret = FAKE.github;
  const host = sampleHost();
  host.write(
    CONFIG,
    `${mcpServer(`env: {A: ${secret}, ${secret}: ${secret}}`)}  ${secret}: {url: "http://a.test/?token=${secret}"}\ncommand_allowlist: [pipe ${secret}]`,
  );
  host.write('~/.hermes/profiles/a/config.yaml', `key: "${secret}\n`);
  host.write(`${MANAGED}/.env`, `${secret}_ALLOW_ALL_USERS=1\nGH_TOKEN=${secret}`);
  host.write('hermes/.env.prod', `GH_TOKEN=${secret}`);
  host.commit();
  const client = await LspClient.start(host);
  client.open(CONFIG);
  const actions = await actionsOn(client, CONFIG, 1);
  const reports = ['text', 'json', 'sarif'].map((format) => host.cli('doctor', '--format', format));
  const ours = ['~/.local', '~/.cache'].filter((directory) => host.exists(directory));
  const stored = ours
    .flatMap((directory) => fs.readdirSync(host.path(directory), { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? host.read(`${entry.parentPath}/${entry.name}`) : []));
  const all = JSON.stringify([reports, actions, [...client.diagnostics], stored]);
  expect(actions.filter(({ title }) => title.includes('${'))).toHaveLength(2);
  for (const rule of ['mcp-secret', 'config-unreadable', 'credential-tracked']) expect(all).toContain(rule);
  expect(all.toLowerCase()).not.toContain(secret.slice(4, 16).toLowerCase());
});

test('with two repos a host finding is one row, which follows the disk and the unsaved text', async () => {
  const host = sampleHost();
  host.run('git', 'clone', '-q', '.', host.path('~/second'));
  host.write('~/second/driftlock.json', '{"script": false}');
  const client = await LspClient.start(host, {}, [host.repo, host.path('~/second')]);
  const rules = () => client.diagnosticsOf(CONFIG).map(({ code }) => code);
  host.write(CONFIG, OFF);
  await expect.poll(rules).toEqual(['agent/approvals-off']);
  client.open(CONFIG, MANUAL);
  await expect.poll(rules).toEqual([]);
});

test.each([true, false])('with no map only an open file is audited (trusted: %s)', async (trusted) => {
  const host = hermesHost({ [CONFIG]: MANUAL, 'config.yaml': OFF, [`${MANAGED}/.env`]: 'HERMES_YOLO_MODE=0' });
  const client = await LspClient.start(host, { trusted });
  await client.shows({});
  client.open(ENV, 'HERMES_YOLO_MODE=1');
  client.open(CONFIG, OFF);
  await client.shows({ [CONFIG]: ['agent/approvals-off'], ...(!trusted && { [ENV]: ['agent/yolo'] }) });
  client.close(CONFIG);
  client.close(ENV);
  await client.shows({});
});

test.each([
  ['approvals: {mode: off}\r\n', 0, 'approvals: {mode: manual}\r\n'],
  [
    'security:\r\n  website_blocklist:\r\n    domains: [a]\r\n',
    1,
    'security:\r\n  website_blocklist:\r\n    enabled: true\r\n    domains: [a]\r\n',
  ],
])('a quick fix is right on the newest text, with a BOM and CRLF: %j', async (before, line, after) => {
  const client = await LspClient.start(sampleHost());
  client.open(CONFIG, `\n\n${OFF}`);
  await client.shows({ [CONFIG]: ['agent/approvals-off'] });
  client.type(CONFIG, `\uFEFF${before}`);
  const [action] = await actionsOn(client, CONFIG, line);
  const edits = action!.edit!.changes![client.uriOf(CONFIG)]!;
  expect(TextDocument.applyEdits(TextDocument.create('', '', 0, `\uFEFF${before}`), edits)).toBe(`\uFEFF${after}`);
});
