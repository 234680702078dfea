import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { freePort, SshClient } from '../fleet/sshd';
import { Host } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { addRestartScript, addWorker, stopByPidFile, WORKER } from '../support/processes';
import { sampleHost } from '../support/scenario';
import { Editor } from './support/editor';
import { eventually, type Workbench } from './support/workbench';

function hostWithService(): Host {
  const host = addWorker(new Host().deploySample());
  const installer = ['cp', 'ops/fix.py', host.path('~/fix.py')];
  host.write('ops/fix.py', 'print(1)\n');
  host.configure({
    services: { worker: addRestartScript(host) },
    files: [{ source: 'ops/fix.py', dest: '~/fix.py', installer }],
  });
  host.commit();
  host.run(installer[0]!, ...installer.slice(1));
  host.run('sh', host.path('~/restart.sh'));
  host.env.DRIFTLOCK_SSH_CONFIG = host.path('~/.ssh/config');
  return host;
}

describeWith(['vscode'], 'running code in the editor', () => {
  const editor = new Editor(hostWithService);
  let window: Workbench;

  beforeAll(async () => {
    window = await editor.open();
  });

  afterAll(() => stopByPidFile(editor.host));

  it('shows what a deploy leaves stale, until it is restarted', async () => {
    await eventually(window.status).toBe('in sync');
    editor.host.append(WORKER, '# changed\n');
    editor.host.commit();
    editor.host.runScript();
    await eventually(window.status).toBe('1 to restart');
    expect(await window.statusColour()).toBe('warning');
    await eventually(window.tooltip).toContain('Needs a restart: worker');

    await window.statusItem.click();
    await window.choose('Restart Service');
    await eventually(window.choices).toEqual([expect.stringMatching(/worker\s*runs old code/), 'gateway']);
    await window.choose('worker');
    expect(await window.finishTask()).toContain('now runs what is deployed');
    await eventually(window.status).toBe('in sync');
  });

  it('installs a root copy once the terminal hears yes', async () => {
    editor.host.append('ops/fix.py', 'print(2)\n');
    editor.host.commit();
    await eventually(window.status).toBe('1 drifted');
    await window.run('Driftlock: Install Root Copy');
    await window.choose('~/fix.py');
    await eventually(window.terminal).toContain('[y/N]');
    await window.page.keyboard.type('y\n');
    expect(await window.finishTask()).toContain('is as HEAD has it');
    await eventually(window.status).toBe('in sync');
  });

  describeWith(['sshd'], 'on other hosts', () => {
    it("shows the fleet's status", async () => {
      const ssh = new SshClient(editor.host);
      onTestFinished(() => ssh.stop());
      await ssh.serve('web', sampleHost());
      ssh.alias('down', `Port ${await freePort()}`);
      await window.run('Driftlock: Show Fleet Status');
      await eventually(window.question).toContain('under "fleet" in driftlock.json');
      await window.answer('web ${command:x}');
      await eventually(window.question).toContain('[USER@]HOST[:PORT]');
      await window.answer('web');
      expect(await window.finishTask()).toContain('1 host: 1 clean');

      editor.host.edit('driftlock.json', (text) => text.replace('{', '{ "fleet": { "hosts": ["web", "down"] },'));
      await window.run('Driftlock: Show Fleet Status');
      expect(await window.finishTask()).toMatch(/web\s+clean.*7 in-sync.*down\s+unknown.*1 clean, 1 unknown/s);
    });
  });
});
