import { expect, it } from 'vitest';
import { Host } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { Editor } from './support/editor';
import { eventually } from './support/workbench';

function hostWithNoMap(): Host {
  const host = new Host();
  host.write('config.yaml', 'approvals:\n  mode: off\n');
  host.write('~/.hermes/.env', 'HERMES_YOLO_MODE=1\n', 0o600);
  host.commit();
  return host;
}

describeWith(['vscode'], 'the security audit in a repo with no map', () => {
  const editor = new Editor(hostWithNoMap);

  it('reports on the host and the repo, and a quick fix mends the open file', async () => {
    const window = await editor.open();
    const { page } = window;
    await window.run('Driftlock: Run Security Audit');
    await eventually(window.terminal).toMatch(/agent\/approvals-off.*agent\/yolo/);

    await window.openFile('config.yaml');
    await eventually(window.squiggles).toBe(1);
    await page.keyboard.press('F8');
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget').getByText('Set mode: manual').waitFor();
    await page.keyboard.press('Enter');
    await eventually(window.squiggles).toBe(0);
    expect(await page.locator('.editor-instance .view-lines').innerText()).toMatch(/mode:\smanual/);
  });
});
