import { afterAll, beforeAll, expect, it } from 'vitest';
import { Host } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { Editor } from './support/editor';
import { eventually, type Workbench } from './support/workbench';

const TARGET = '~/.hermes/plugins/guard/__init__.py';

function hostWithLockTarget(): Host {
  const host = new Host().deploySample();
  host.configure({ files: [{ source: 'plugins/guard/__init__.py', dest: TARGET, lock: true, header: false }] });
  host.commit();
  return host;
}

describeWith(['vscode', 'immutable-flags'], 'locks in the status bar', () => {
  const editor = new Editor(hostWithLockTarget);
  const chattr = (flag: '+i' | '-i') => editor.host.run('chattr', flag, editor.host.path(TARGET));
  let window: Workbench;

  beforeAll(async () => {
    chattr('+i');
    window = await editor.open();
  });

  afterAll(() => {
    chattr('-i');
  });

  it('says locked, and lists the target', async () => {
    await eventually(window.status).toBe('locked');
    expect(await window.statusColour()).toBeUndefined();
    await eventually(window.tooltip).toContain(` locked: ${TARGET}`);
  });

  it('turns red on chattr -i, and back on chattr +i', async () => {
    chattr('-i');
    await eventually(window.status).toBe('unlocked');
    expect(await window.statusColour()).toBe('error');
    await eventually(window.tooltip).toContain(`unlocked: ${TARGET}`);
    await window.showProblems();
    await eventually(window.problems).toContainEqual(expect.stringContaining('lock/unlocked'));
    chattr('+i');
    await eventually(window.status).toBe('locked');
  });

  it('names the target in the helper status', async () => {
    await window.run('Driftlock: Show Helper Status');
    expect(await window.finishTask()).toContain('guard/__init__.py');
  });

  it('restarts when driftlock.watch is turned off, and still sees the flag', async () => {
    const [watching] = editor.server.languageServerIds();
    editor.host.write('.vscode/settings.json', '{ "driftlock.watch": false }');
    await eventually(() => editor.server.languageServerIds().map((id) => id === watching)).toEqual([false]);
    await eventually(window.status).toBe('locked');
    chattr('-i');
    await eventually(window.status).toBe('unlocked');
  });
});
