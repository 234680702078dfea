import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LspClient } from '../../../test/support/lsp-client';
import {
  nextSecond,
  runtimeFindings,
  start,
  startWorker,
  stop,
  WORKER,
  WORKER_COPY,
  workerHost,
} from '../../../test/support/processes';
import { configuredHost, sampleHost, type Scenario } from '../../../test/support/scenario';

const STALE = ['warning runtime/stale-process'];
const SIGHTINGS = '~/.local/state/driftlock/sightings.json';
const MANIFEST = '~/.agent/state/deploy-manifest.txt';

/** Leaves git as the only witness. */
function deployWithNoManifest(host: Scenario) {
  host.runScript();
  host.remove(MANIFEST);
}

test('a recopy or a chmod raises nothing, a change does, and a restart clears it', async () => {
  const host = workerHost();
  const worker = await startWorker(host, '--token=hunter2');
  await nextSecond();
  host.runScript();
  fs.chmodSync(host.path(WORKER_COPY), 0o755);
  host.commitChange('ops/schema.sql');
  host.runScript();
  expect(await host.verdicts()).toEqual([]);

  host.commitChange(WORKER);
  expect(await host.verdicts()).toEqual(['warning drift/behind']);
  deployWithNoManifest(host);
  const finding = await host.finding();
  expect(finding).toMatchObject({
    rule: 'runtime/stale-process',
    file: host.path(WORKER),
    dest: host.path(WORKER_COPY),
  });
  expect(finding.message).toMatch(
    new RegExp(`^${WORKER_COPY} \\(pid ${worker.pid}\\).* started at 2\\S+Z, .* changed .*2\\S+Z`),
  );
  expect(host.cli('doctor').stdout + host.read(SIGHTINGS)).not.toContain('hunter2');

  await stop(worker);
  await startWorker(host);
  host.runScript();
  expect(await host.verdicts()).toEqual([]);
});

test('a module that the script imports counts', async () => {
  const host = workerHost();
  await startWorker(host);
  host.commitChange('ops/paths.py');
  host.runScript();
  expect(await host.finding()).toMatchObject({
    source: 'ops/paths.py',
    message: expect.stringContaining('scripts/paths.py'),
  });
});

test('a script is found through a link, by a relative path and as a module, and a pager is not running it', async () => {
  const host = workerHost();
  host.link('~/bin', '~/.agent/scripts');
  const running = [
    await start(host, ['python3', '-u', '-W', 'ignore', host.path('~/bin/worker.py')]),
    await start(host, ['python3', './worker.py'], host.path('~/bin')),
    await start(host, ['python3', '-m', 'worker'], host.path('~/bin')),
  ];
  await start(host, ['tail', '-f', host.path(WORKER_COPY)]);
  await start(host, ['python3', '-uc', 'print(); input()', host.path(WORKER_COPY)]);
  host.commitChange(WORKER);
  host.runScript();
  expect((await host.finding()).message).toContain(`(pids ${running.map(({ pid }) => pid).join(', ')})`);
});

test('a deployed binary counts, though its file is gone', async () => {
  const host = configuredHost(
    { files: [{ source: 'tool', dest: '~/bin/tool', mode: '0755' }] },
    { tool: fs.readFileSync('/bin/sh') },
  );
  host.cli('deploy');
  const tool = await start(host, [host.path('~/bin/tool'), '-c', 'echo; read line']);
  host.commitChange('tool');
  expect(host.json('deploy').restart).toEqual([{ name: host.path('~/bin/tool'), isService: false, pids: [tool.pid] }]);
});

describe('a commit from before the start, deployed after it', () => {
  async function startedBehind() {
    const host = workerHost();
    host.commitChange(WORKER);
    await startWorker(host);
    return host;
  }

  test("is told by the script's manifest", async () => {
    const host = await startedBehind();
    host.runScript();
    expect(await host.verdicts()).toEqual(STALE);
  });

  test("is told by the script's stamp", async () => {
    const host = await startedBehind();
    await nextSecond();
    deployWithNoManifest(host);
    expect(await host.verdicts()).toEqual([]);
    const [hash] = host.run('sha256sum', host.path(WORKER_COPY)).split(' ');
    host.write('~/.agent/state/governance-enforcer-deployed', `${hash} ${Math.floor(Date.now() / 1000)}\n`);
    expect(await host.verdicts()).toEqual(STALE);
  });

  test('is told by what the doctor saw, which status and a dry run do not note', async () => {
    const host = await startedBehind();
    host.cli('status');
    host.cli('deploy', '--dry-run');
    expect(host.exists(SIGHTINGS)).toBe(false);
    expect(runtimeFindings(host)).toEqual([]);
    expect(host.modeOf(SIGHTINGS)).toBe('600');
    deployWithNoManifest(host);
    expect(await host.verdicts()).toEqual(STALE);
  });

  test('is told by our record, through a later chmod', async () => {
    const host = await startedBehind();
    expect(host.cli('deploy', '--builtin').stdout).toMatch(
      /Needs a restart: ~\/.agent\/scripts\/worker.py \(pid \d+\).\n$/,
    );
    fs.chmodSync(host.path(WORKER_COPY), 0o777);
    expect(host.json('deploy', '--builtin').changes).toMatchObject([{ action: 'chmod' }]);
    for (const file of [SIGHTINGS, MANIFEST]) host.remove(file);
    expect(runtimeFindings(host)).toMatchObject([{ rule: 'runtime/stale-process' }]);
    expect(host.json('deploy', '--builtin')).toMatchObject({ ok: true, changes: [], restart: [{ isService: false }] });
  });

  test('is told when `deploy` runs the script', async () => {
    const host = await startedBehind();
    host.remove(MANIFEST);
    expect(host.json('deploy')).toMatchObject({ ok: true, restart: [{ name: host.path(WORKER_COPY) }] });
  });

  test('is told by when it was pulled', async () => {
    const host = workerHost();
    const other = host.path('~/other');
    host.git('clone', '-q', '.', other);
    host.append(`~/other/${WORKER}`, '# changed\n');
    host.git('-C', other, '-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qam', 'Change');
    await startWorker(host);
    await nextSecond();
    host.git('pull', '-q', other, 'main');
    deployWithNoManifest(host);
    expect(await host.verdicts()).toEqual(STALE);
  });
});

test('a rollback makes stale what started after the deploy, and clears what started before it', async () => {
  const host = workerHost();
  await startWorker(host);
  host.commitChange(WORKER);
  host.cli('deploy', '--builtin');
  const later = await startWorker(host);
  expect(host.json('rollback').restart).toMatchObject([{ pids: [later.pid] }]);
});

describe('no false alarm when, after the start and before a recopy,', () => {
  const cases: Record<string, { before?: (host: Scenario) => void; after: (host: Scenario) => void }> = {
    'work that was already deployed is committed': {
      before: (host) => host.append(WORKER, '# dirty\n'),
      after: (host) => host.commit(),
    },
    'the commit is amended and checked out anew': {
      before: (host) => host.commitChange(WORKER),
      after: (host) => {
        host.git('commit', '-q', '--amend', '--reset-author', '-m', 'Reworded');
        host.edit(WORKER, (text) => text);
      },
    },
    'the source is renamed, which changes the header': {
      after: (host) => {
        host.write('ops/renamed.py', host.read(WORKER));
        host.remove(WORKER);
        host.edit('ops/update.sh', (text) => text.replace(`"${WORKER}"`, '"ops/renamed.py"'));
        host.commit();
      },
    },
    'a change is committed and reverted': {
      after: (host) => {
        host.commitChange(WORKER);
        host.git('revert', '--no-edit', 'HEAD');
      },
    },
    'the source of a commit from the future is touched': {
      before: (host) => {
        host.env.GIT_AUTHOR_DATE = host.env.GIT_COMMITTER_DATE = '2090-01-01T00:00:00Z';
        host.commitChange(WORKER);
      },
      after: (host) => host.edit(WORKER, (text) => text),
    },
  };
  test.each(Object.keys(cases))('%s', async (name) => {
    const host = workerHost();
    cases[name]!.before?.(host);
    host.runScript();
    await startWorker(host);
    await nextSecond();
    cases[name]!.after(host);
    host.runScript();
    expect(await host.verdicts()).toEqual([]);
  });
});

test('an mtime in the future and damaged sightings raise nothing', async () => {
  const host = workerHost();
  await startWorker(host);
  fs.utimesSync(host.path(WORKER_COPY), 4e9, 4e9);
  host.write(SIGHTINGS, '{"version":1,"processes":{"1":null');
  expect(runtimeFindings(host)).toEqual([]);
  expect(JSON.parse(host.read(SIGHTINGS)).version).toBe(1);
});

test('a process that executes itself anew has restarted', async () => {
  const host = workerHost();
  host.write(
    WORKER,
    'import os, sys\nprint(flush=True)\ninput()\nos.execv(sys.executable, [sys.executable, __file__])\n',
  );
  host.commit();
  host.runScript();
  const worker = await startWorker(host);
  host.commitChange(WORKER);
  expect(host.json('deploy', '--builtin').restart).toHaveLength(1);
  worker.stdin!.write('\n');
  await expect.poll(() => runtimeFindings(host)).toEqual([]);
});

test('the server sees a process start and end by itself', async () => {
  const host = workerHost();
  host.commitChange(WORKER);
  const client = await LspClient.start(host);
  const worker = await startWorker(host);
  await expect.poll(() => host.exists(SIGHTINGS)).toBe(true);
  deployWithNoManifest(host);
  await client.shows({ [WORKER]: ['runtime/stale-process'] });
  await expect.poll(() => client.status.repos[0]!.stale).toMatchObject([{ pids: [worker.pid] }]);
  await stop(worker);
  await client.shows({});
});

describe('the Hermes gateway', () => {
  const PLUGIN = 'plugins/guard/__init__.py';
  const PID_FILE = '~/.hermes/gateway.pid';
  const startTicks = (pid?: number) => Number(fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[21]);
  const hermes = (host: Scenario, ...args: string[]) => {
    host.write('~/bin/hermes', 'print(flush=True)\ninput()\n');
    return start(host, ['python3', host.path('~/bin/hermes'), ...args]);
  };
  const deployChange = (host: Scenario, source = PLUGIN) => {
    host.commitChange(source);
    return host.json('deploy', '--builtin').restart;
  };

  test('is found by its pid file, unless the pid was reused', async () => {
    const host = sampleHost();
    // A gateway on the default settings has findings of its own.
    host.write('~/.hermes/config.yaml', 'terminal:\n  backend: docker\napprovals:\n  mode: manual\n', 0o600);
    const { pid } = await start(host, ['sh', '-c', 'echo; read line']);
    host.write(PID_FILE, JSON.stringify({ pid, kind: 'hermes-gateway', start_time: startTicks(pid) }));
    await nextSecond();
    host.commitChange(PLUGIN);
    host.runScript();
    expect(await host.finding()).toMatchObject({ source: PLUGIN, remedy: 'Run `driftlock restart gateway`.' });
    for (const reused of [JSON.stringify({ pid, start_time: startTicks(pid) - 1 }), `${pid}\n`]) {
      host.write(PID_FILE, reused);
      expect(await host.verdicts()).toEqual([]);
    }
  });

  test('is found by its command line, in its own home only', async () => {
    const host = sampleHost();
    const { pid } = await hermes(host, 'gateway', 'run', '--replace');
    await hermes(host, 'gateway', 'status');
    await hermes(host, '-p', 'work', 'gateway');
    await hermes(sampleHost(), 'gateway');
    expect(deployChange(host, 'ops/paths.py')).toEqual([]);
    expect(deployChange(host)).toEqual([{ name: 'gateway', isService: true, pids: [pid] }]);
  });

  test('loads MCP servers, and new plugins', async () => {
    const host = sampleHost();
    for (const file of ['mcp-servers/notes.py', '~/.hermes/mcp-servers/notes.py']) host.write(file, 'pass\n');
    host.commit();
    await hermes(host, 'gateway');
    deployChange(host, 'mcp-servers/notes.py');
    host.write('extra/__init__.py', 'pass\n');
    host.configure({ files: [{ source: 'extra/', dest: '~/.hermes/plugins/extra/' }] });
    deployChange(host, 'extra/__init__.py');
    expect((await host.finding()).message).toContain('plugins/extra/__init__.py, ~/.hermes/mcp-servers/notes.py');
  });
});

describe('a configured service', () => {
  function serviceHost(service: object) {
    const files = [{ source: 'app.conf', dest: '~/app.conf', service: 'app' }];
    const host = configuredHost({ files, services: { app: service } }, { 'app.conf': 'a\n' });
    host.cli('deploy');
    return host;
  }
  const startApp = (host: Scenario) => start(host, ['sh', '-c', 'echo; read line', host.directory]);
  const stalePids = (host: Scenario) => {
    host.commitChange('app.conf');
    return host.json('deploy').restart.flatMap(({ pids }) => pids);
  };

  test('is found by a pid file that is no older than the process', async () => {
    const host = serviceHost({ pidFile: '~/app.pid' });
    const { pid } = await startApp(host);
    host.write('~/app.pid', `${pid}\n`);
    expect(stalePids(host)).toEqual([pid]);
    fs.utimesSync(host.path('~/app.pid'), 1e9, 1e9);
    expect(await host.verdicts()).toEqual([]);
    host.write('~/app.pid', 'soon\n');
    expect(await host.finding()).toMatchObject({
      severity: 'info',
      message: expect.stringContaining('holds no process id'),
    });
  });

  test('is found by its command line', async () => {
    const host = serviceHost({});
    host.edit('driftlock.json', (text) => text.replace('"app": {}', `"app": { "match": "${host.directory}" }`));
    await start(host, ['tail', '-f', host.path('~/app.conf')]);
    const { pid } = await startApp(host);
    expect(stalePids(host)).toEqual([pid]);
  });

  test('is found by its unit, and says so where systemd does not answer', async () => {
    const host = serviceHost({ unit: 'app.service' });
    const { pid } = await startApp(host);
    host.env.PATH = `${host.path('~/bin')}:${host.env.PATH}`;
    host.write('~/bin/systemctl', `#!/bin/sh\nprintf 'MainPID=${pid}\\nLoadState=loaded\\n'\n`, 0o755);
    expect(stalePids(host)).toEqual([pid]);
    host.write('~/bin/systemctl', '#!/bin/sh\nexit 1\n');
    expect(await host.verdicts()).toEqual(['info runtime/stale-process']);
  });
});
