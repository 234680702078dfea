import { expect, it } from 'vitest';
import { faultyHost } from '../../scripts/demo/faulty-host';
import { describeWith } from '../support/prerequisites';
import { Editor } from './support/editor';
import { eventually } from './support/workbench';

const PANEL_TOP = 270;
const SETTINGS = {
  'editor.renderLineHighlight': 'none',
  'window.commandCenter': false,
  'window.title': '${activeEditorShort} - ${rootName}',
};

// DRIFTLOCK_SCREENSHOT=media/screenshot.png makes the README's picture.
describeWith(['vscode'], 'the demo host', () => {
  const editor = new Editor(faultyHost, { settings: SETTINGS });

  it('shows one row for each fault', async () => {
    const window = await editor.open();
    await eventually(window.status).toBe('4 drifted');
    await window.showProblems();
    await window.raisePanel(PANEL_TOP);
    await window.page.getByRole('tab', { name: /^Driftlock/ }).click();
    await window.openFile('ops/heartbeat.py');
    await eventually(window.squiggles).toBe(1);
    const rules = (await window.problems()).map((row) => /drift\/\w+/.exec(row)?.[0]);
    expect(rules.sort()).toEqual(['drift/behind', 'drift/edited', 'drift/missing', 'drift/orphan']);

    const path = process.env.DRIFTLOCK_SCREENSHOT;
    if (path === undefined) return;
    await window.page.locator('.codelens-decoration').getByText('Compare').waitFor();
    await window.page.mouse.move(0, 0);
    await window.page.screenshot({ path, animations: 'disabled' });
  });
});
