import { expect, it } from 'vitest';
import { describeWith } from '../support/prerequisites';
import { SOURCE } from '../support/scenario';
import { Operator, processesNaming } from './operator';
import { freePort, LAUNCHER, makeKey, RUN_CLI } from './sshd';

/** One host under several names, each with a script of its own for a CLI. */
async function hostWithClis(operator: Operator, scripts: Record<string, string>) {
  const names = Object.keys(scripts);
  const host = await operator.addHost(names.join(' '));
  for (const name of names) host.write(`~/bin/${name}`, `#!/bin/sh\n${scripts[name]}\n`, 0o755);
  operator.local.configure({ fleet: { hosts: names.map((name) => ({ host: name, command: [`~/bin/${name}`] })) } });
  operator.local.commit();
  return host;
}

describeWith(['sshd'], 'fleet, on hosts that are unknown', () => {
  it("names each failure of ssh, never prompts, and leaves host keys to the user's configuration", async () => {
    const operator = new Operator();
    const { local, ssh } = operator;
    const { port } = await operator.addHost('well');
    local.write('~/asker', `#!/bin/sh\ntouch ~/asked\necho yes\n`, 0o755);
    Object.assign(local.env, { SSH_ASKPASS: local.path('~/asker'), SSH_ASKPASS_REQUIRE: 'force' });
    const known = (name: string, text: string) => {
      local.write(`~/.ssh/${name}`, text);
      return [`Port ${port}`, `UserKnownHostsFile ${local.path(`~/.ssh/${name}`)}`];
    };
    ssh.alias('down', `Port ${await freePort()}`);
    ssh.alias('stranger', ...known('none', ''));
    ssh.alias('changed', ...known('other', `[127.0.0.1]:${port} ${makeKey(local, '~/.ssh/another')}`));
    ssh.alias('welcome', ...known('new', ''), 'StrictHostKeyChecking accept-new');
    ssh.alias('jumped', `Port ${port}`, 'ProxyJump stranger');
    ssh.alias('keyless', `Port ${port}`, 'PubkeyAuthentication no');

    const names = ['well', 'down', 'stranger', 'changed', 'welcome', 'jumped', 'keyless', '-V', 'a b'];
    const { status, verdicts, hosts } = await operator.json('status', '--', ...names);
    expect(verdicts).toEqual([
      'well clean',
      'down unknown unreachable',
      'stranger unknown host-key',
      'changed unknown host-key',
      'welcome clean',
      'jumped unknown host-key',
      'keyless unknown login',
      '-V unknown address',
      'a b unknown address',
    ]);
    expect(status).toBe(2);
    expect(hosts[1]).toMatchObject({ commit: null, drift: null, locks: null, staleProcesses: null });
    expect(hosts[3].causes[0].message).toContain('has changed');
    expect([local.exists('~/asked'), local.read('~/.ssh/none')]).toEqual([false, '']);

    const doctor = await operator.fleet('doctor', 'down', '--fail-on', 'error');
    expect(doctor).toMatchObject({ status: 2, stderr: 'driftlock: 1 host not fully checked: down\n' });
    expect(doctor.stdout).toMatch(/down( +unknown){6}\n\ndown\n {2}\? .*Connection refused/);
  });

  it('needs no terminal or forwarding, and leaves no shared connection, whatever the configuration asks', async () => {
    const operator = new Operator();
    const { port } = await operator.addHost('one');
    const socket = operator.local.path('~/control');
    const sharing = ['ControlMaster auto', `ControlPath ${socket}`, 'ControlPersist 5'];
    const forwarding = [`LocalForward 127.0.0.1:${port} 127.0.0.1:${port}`, 'ExitOnForwardFailure yes'];
    operator.ssh.alias('one', 'RequestTTY force', 'RemoteCommand true', ...sharing, ...forwarding);
    expect((await operator.json('status', 'one')).verdicts).toEqual(['one clean']);
    expect(operator.local.exists(socket)).toBe(false);
  });

  it('tells no repo, no map, an unreadable map and no CLI apart', async () => {
    const operator = new Operator();
    const host = await operator.addHost('absent plain unmapped broken');
    host.git('init', '-q', host.path('~/empty'));
    host.write('driftlock.json', '{ "files": [');
    const repos = { absent: 'nowhere', plain: '~', unmapped: 'empty', broken: 'agent-ops' };
    operator.local.configure({ fleet: { hosts: Object.entries(repos).map(([name, repo]) => ({ host: name, repo })) } });
    for (const command of ['status', 'doctor']) {
      const { verdicts, hosts } = await operator.json(command);
      expect(verdicts).toEqual([
        'absent unknown no-repo',
        'plain unknown no-repo',
        'unmapped unknown no-map',
        'broken unknown unreadable-map',
      ]);
      expect(hosts[3]).toMatchObject({ commit: host.git('rev-parse', 'HEAD'), drift: null });
    }
    host.remove(LAUNCHER);
    expect((await operator.json('status', 'broken')).verdicts).toEqual(['broken unknown no-cli']);
  });

  it('is unknown where a host cannot tell whether a service is stale', async () => {
    const operator = new Operator();
    const host = await operator.addHost('one');
    host.configure({ services: { worker: { pidFile: '${UNSET}/worker.pid' } } });
    for (const command of ['status', 'doctor']) {
      expect(await operator.json(command, 'one')).toMatchObject({
        status: 2,
        verdicts: ['one unknown processes'],
        hosts: [{ staleProcesses: null }],
      });
    }
  });

  it('is unknown where a copy or a script was not checked, whatever --fail-on says', async () => {
    const operator = new Operator();
    const [looped, huge] = [await operator.addHost('looped'), await operator.addHost('huge')];
    looped.link('~/.agent/db', '~/.agent/db');
    huge.append(SOURCE, `# ${'x'.repeat(1 << 20)}\n`);
    expect((await operator.json('status', 'looped')).verdicts).toEqual(['looped unknown unchecked']);
    const lenient = ['looped', 'huge', '--fail-on', 'error'];
    expect((await operator.json('doctor', ...lenient)).verdicts).toEqual([
      'looped unknown unchecked',
      'huge unknown unchecked',
    ]);
    expect((await operator.json('doctor', ...lenient, '--only', 'lock')).status).toBe(0);
  });

  it('is unknown to the doctor while a deploy turns findings into notes', async () => {
    const operator = new Operator();
    const host = await operator.addHost('busy');
    host.commitChange();
    host.write('~/.agent/state/deploy-in-progress', new Date().toISOString());
    expect((await operator.json('doctor', 'busy')).verdicts).toEqual(['busy unknown deploying']);
  });

  it('takes nothing but a document that it knows for an answer', async () => {
    const operator = new Operator();
    await hostWithClis(operator, {
      silent: 'true',
      garbage: String.raw`printf '\033]0;title\007 {'`,
      shapeless: `echo '{"version":1}'`,
      chatty: `echo 'Now using node'; ${RUN_CLI}`,
      newer: `echo '{"version":2,"entries":[],"findings":[]}'`,
      older: `(${RUN_CLI}) | sed 's/"commit"/"unheard-of"/'`,
      crashing: 'echo "out of memory" >&2; exit 1',
      flooding: 'exec yes',
    });
    const { verdicts, hosts } = await operator.json('status');
    expect(verdicts).toEqual([
      'silent unknown garbage',
      'garbage unknown garbage',
      'shapeless unknown garbage',
      'chatty unknown garbage',
      'newer unknown newer-format',
      'older unknown old-cli',
      'crashing unknown failed',
      'flooding unknown too-much-output',
    ]);
    expect(hosts[5]).toMatchObject({ commit: null, otherCommit: null, drift: { 'in-sync': 7 } });
    expect((await operator.fleet('status', 'garbage')).stdout).toContain(String.raw`\u001b]0;title\u0007 {`);
  });

  it("is unknown for a login's noise, without the secret in it, and for a login that runs nothing", async () => {
    const operator = new Operator();
    const noise = `printf 'Welcome, token=%s' ${'q7Zp2Lx9Vb'}${'4Nk8Rw3Ty6Hd'}`;
    operator.local.write('~/banner', 'Authorised use only\n');
    await operator.addHost('noisy', `ForceCommand ${noise}; $SSH_ORIGINAL_COMMAND`);
    await operator.addHost('closed', 'ForceCommand echo This account is not available');
    await operator.addHost('notice', `Banner ${operator.local.path('~/banner')}`);
    const { verdicts, hosts } = await operator.json('status', 'noisy', 'closed', 'notice');
    expect(verdicts).toEqual(['noisy unknown noise', 'closed unknown failed', 'notice clean']);
    expect(hosts[0].causes[0].message).toMatch(/: Welcome, token=…$/);
    expect(hosts[1].causes[0].message).toContain('This account is not available');
  });

  it('asks --jobs hosts at a time', async () => {
    const operator = new Operator();
    const meet = (me: string, other: string) =>
      `touch ~/${me}; until [ -e ~/${other} ]; do sleep 0.05; done; echo '{"version":2}'`;
    const host = await hostWithClis(operator, { a: meet('a', 'b'), b: meet('b', 'a') });
    expect((await operator.json('status')).verdicts).toEqual(['a unknown newer-format', 'b unknown newer-format']);
    host.remove('~/b');
    expect((await operator.json('status', '--jobs', '1', '--timeout', '1')).verdicts[0]).toBe('a unknown timeout');
  });

  it.each(['timeout', 'SIGINT', 'SIGKILL'] as const)('leaves nothing running at either end after %s', async (end) => {
    const operator = new Operator();
    const host = await hostWithClis(operator, { hung: 'touch ~/started; exec tail -f ~/started' });
    operator.ssh.alias('gate', `Port ${host.port}`);
    operator.ssh.alias('hung', 'ProxyJump gate');
    const { child, result } = operator.start('status', '--timeout', end === 'timeout' ? '3' : '60');
    const left = () => [operator.ssh.config, host.path('~/started')].map((file) => processesNaming(file).length);
    // Here the CLI, ssh and the jump's ssh; there the command.
    await expect.poll(left).toEqual([3, 1]);
    if (end !== 'timeout') child.kill(end);
    expect(await result).toMatchObject(
      {
        timeout: { status: 2, stdout: expect.stringContaining('no full answer within 3 s') },
        SIGINT: { status: 2, stdout: '', stderr: 'driftlock: interrupted by SIGINT\n' },
        SIGKILL: { status: null },
      }[end],
    );
    await expect.poll(left).toEqual([0, 0]);
  });
});
