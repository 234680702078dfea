import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { Host, SCRIPT } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { Editor } from './support/editor';
import { eventually, type Workbench } from './support/workbench';

/** Its script stops to ask on the terminal, as sudo would. */
function hostThatPrompts(): Host {
  const host = new Host().deploySample();
  const prompt = 'echo "node is $(command -v node || echo absent)"\nread -rp "Password: " </dev/tty\nmain "$@"';
  host.edit(SCRIPT, (text) => text.replace('main "$@"', () => prompt));
  host.commit();
  return host;
}

describeWith(['vscode'], 'a day in a repo that deploys itself', () => {
  const editor = new Editor(hostThatPrompts);
  let window: Workbench;

  beforeAll(async () => {
    window = await editor.open();
  });

  it('starts in sync, with no colour and no problem', async () => {
    await eventually(window.status).toBe('in sync');
    await window.showProblems();
    expect(await window.statusColour()).toBeUndefined();
    expect(await window.problems()).toEqual([]);
    expect(await window.notifications()).toEqual([]);
  });

  it('warns of a commit in Problems, in the status bar and in the source', async () => {
    editor.host.append('ops/heartbeat.py', 'print("again")\n');
    editor.host.commit();
    await eventually(window.problems).toEqual([expect.stringContaining('drift/behind')]);
    await eventually(window.status).toBe('1 drifted');
    expect(await window.statusColour()).toBe('warning');
    await window.openFile('ops/heartbeat.py');
    await eventually(window.squiggles).toBe(1);
  });

  it('runs the doctor from the palette', async () => {
    await window.run('Driftlock: Run Doctor');
    expect(await window.finishTask()).toMatch(/drift\/behind/);
  });

  it('deploys with no Node on PATH, lets the script prompt, and clears the warning', async () => {
    await window.run('Driftlock: Deploy');
    await eventually(window.terminal).toContain('node is absent Password:');
    await eventually(window.status).toMatch(/^deploying/);
    await window.page.keyboard.press('Enter');

    expect(await window.finishTask()).toContain('update.sh: 5 files deployed');
    expect(editor.host.read('~/.agent/scripts/heartbeat.py')).toContain('again');
    await eventually(window.status).toBe('in sync');
    await eventually(window.squiggles).toBe(0);
  });

  it('deploys twice in a row, in one terminal', async () => {
    for (let round = 0; round < 2; round++) {
      await window.run('Driftlock: Deploy');
      await eventually(window.terminal).toMatch(/Password:$/);
      await eventually(window.status).toBe('deploying');
      await window.page.keyboard.press('Enter');
      await eventually(window.terminal).toContain('press any key to close it');
      await eventually(window.status).toBe('in sync');
    }
    await window.finishTask();
  });

  it('offers the actions on a click, and shows the helper status', async () => {
    await window.statusItem.click();
    await eventually(window.choices).toEqual([
      'Show Problems',
      'Preview Deploy',
      'Deploy',
      'Run Doctor',
      'Show Helper Status',
      'All Commands…',
    ]);
    await window.choose('Show Helper Status');
    expect(await window.finishTask()).toContain('needs no lock helper');
  });

  it("says deploying while another run's marker is fresh", async () => {
    editor.host.write('~/.agent/state/deploy-in-progress', new Date().toISOString().replace(/\.\d+/, ''));
    await eventually(window.status).toBe('deploying');
    editor.host.remove('~/.agent/state/deploy-in-progress');
    await eventually(window.status).toBe('in sync');
  });

  it('marks a deployed copy that is opened from outside the workspace', async () => {
    await window.openFile(editor.host.path('~/.agent/scripts/paths.py'));
    await window.showProblems();
    await eventually(window.problems).toEqual([expect.stringContaining('header/deployed-copy')]);
    await window.run('View: Close All Editors');
    await eventually(window.problems).toEqual([]);
  });

  it('gives one row for a wrong key in driftlock.json, and no longer claims health', async () => {
    editor.host.write('driftlock.json', '{\n  // A comment.\n  "rules": {},\n  "filez": []\n}\n');
    await eventually(window.status).toBe('unknown');
    await window.openFile(editor.host.path('driftlock.json'));

    // Once the schema's hover shows, VS Code has read the file against the schema.
    await window.page.locator('.view-line').getByText('"rules"').click();
    await window.run('Show or Focus Hover');
    await eventually(window.hover).toMatch(/rule/i);
    await window.page.keyboard.press('Escape');
    await window.page.keyboard.press('End');
    await window.page.keyboard.press('Control+Space');
    await eventually(window.suggestions).toContain('orphans');
    await window.page.keyboard.press('Escape');
    expect(await window.problems()).toEqual([expect.stringContaining('map/config')]);
  });

  it('gives one row for a syntax error in driftlock.json, open or closed', async () => {
    editor.host.write('driftlock.json', '{\n  "rules": {}\n  "files": []\n}\n');
    await eventually(window.problems).toEqual([expect.stringContaining('Expected comma')]);
    await window.run('View: Close All Editors');
    await eventually(window.problems).toEqual([expect.stringContaining('map/config')]);
    editor.host.remove('driftlock.json');
    await eventually(window.status).toBe('in sync');
  });

  it('revives a server that crashes', async () => {
    const [crashed] = editor.server.languageServerIds();
    process.kill(crashed!, 'SIGKILL');
    editor.host.remove('~/.agent/db/schema.sql');
    await eventually(window.status).toBe('1 drifted');
    expect(await window.notifications()).toEqual([]);
  });

  it('says unknown while the server is dead, and restarts it on a click', async () => {
    const cli = path.join(editor.server.extensionDirectory, 'dist/cli.js');
    fs.renameSync(cli, `${cli}.away`);
    await window.run('Driftlock: Restart Server');
    await eventually(window.tooltip).toContain('has stopped');
    expect(await window.status()).toBe('unknown');
    expect(await window.statusColour()).toBe('warning');

    fs.renameSync(`${cli}.away`, cli);
    await window.statusItem.click();
    await window.choose('Restart Server');
    await eventually(window.status).toBe('1 drifted');
  });
});
