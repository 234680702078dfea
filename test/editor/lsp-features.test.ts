import { expect, it } from 'vitest';
import { Host, SCRIPT } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { COPY, SOURCE } from '../support/scenario';
import { Editor } from './support/editor';
import { eventually, type Workbench } from './support/workbench';

function hostThatIsBehind(): Host {
  const host = new Host().deploySample();
  host.write('tools/report.sh', 'echo report\n');
  host.append(SOURCE, 'print("done")\n');
  host.commit();
  return host;
}

describeWith(['vscode'], 'working on the map and its files', () => {
  const editor = new Editor(hostThatIsBehind, {
    settings: { 'editor.hover.delay': 0 },
  });
  let window: Workbench;

  const text = async () => (await window.code('.editor-group-container.active .editor-instance')).join(' ');
  const lenses = async () =>
    (await window.page.locator('.codelens-decoration:visible').allInnerTexts()).join().replace(/\s+/g, ' ');
  const activeTab = () => window.page.locator('.editor-group-container.active .tab.active .label-name').innerText();
  const lens = (title: string) => window.page.locator('.codelens-decoration:visible a', { hasText: title }).last();

  async function goTo(file: string, word: string): Promise<void> {
    const lines = editor.host.read(file).split('\n');
    const line = lines.findIndex((one) => one.includes(word));
    await window.page.keyboard.press('Control+g');
    await window.answer(`:${line + 1}:${lines[line].indexOf(word) + 3}`);
    await window.page.locator('.quick-input-box').waitFor({ state: 'hidden' });
  }

  async function quickFix(title: string, picture?: string): Promise<void> {
    const { page } = window;
    const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
    await eventually(async () => {
      await page.keyboard.press('Escape');
      await page.keyboard.press('Control+.');
      return row.waitFor({ timeout: 2000 }).then(
        () => true,
        () => false,
      );
    }).toBe(true);
    if (picture) await window.capture(picture);
    while (!(await row.getAttribute('class'))!.includes('focused')) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
  }

  it('explains a register line, and leads to both of its files', async () => {
    window = await editor.open();
    await eventually(window.status).toBe('1 drifted');
    await window.openFile(SCRIPT);
    await goTo(SCRIPT, 'scripts/heartbeat.py');
    await eventually(text).toMatch(/heartbeat\.py" ?1 commit behind/);
    await window.run('Show or Focus Hover');
    await eventually(window.hover).toMatch(/Deploys to .*heartbeat\.py.*1 commit behind.*Lock: none.*Last deploy: 20/);
    await window.capture('hover');
    await window.page.keyboard.press('Escape');
    await window.page.keyboard.press('F12');
    await eventually(text).toContain('# SOURCE:');

    await window.openFile(SCRIPT);
    await goTo(SCRIPT, 'ops/paths.py');
    await eventually(() => window.page.locator('.detected-link').count()).toBeGreaterThan(0);
    await window.run('Open Link');
    await eventually(activeTab).toBe('paths.py');
  });

  it('completes a source and a variable', async () => {
    const { keyboard } = window.page;
    await window.openFile(SCRIPT);
    await goTo(SCRIPT, 'ops/schema.sql');
    await keyboard.press('End');
    await keyboard.press('Enter');
    await keyboard.type('register "repo', { delay: 30 });
    await eventually(window.suggestions).toEqual(['tools/report.sh']);
    await keyboard.press('Enter');
    await keyboard.press('End');
    await keyboard.type(' "$', { delay: 30 });
    await eventually(async () => (await window.suggestions())[0]).toBe('AGENT_HOME');
    await window.capture('completion');
    await keyboard.press('Enter');
    await eventually(text).toContain('register "tools/report.sh" "${AGENT_HOME}');
    await window.run('File: Revert File');
  });

  it('compares and deploys from the lens on a source', async () => {
    await window.openFile(SOURCE);
    await eventually(lenses).toContain(`Deploys to ${COPY}: 1 commit behind | Compare | Deploy`);
    await window.capture('lens');
    await lens('Compare').click();
    await window.page.locator('.monaco-diff-editor').waitFor();
    await window.run('View: Close Editor');
    await lens('Deploy').click();
    expect(await window.finishTask()).toContain('Deployed 1 change');
    await eventually(lenses).toContain(': in sync');
  });

  it("opens a rule's page from Problems, and redeploys by a quick fix", async () => {
    const { host } = editor;
    const { page } = window;
    host.remove(COPY);
    await window.showProblems();
    await page.locator('.markers-panel a', { hasText: 'drift/missing' }).click();
    const preview = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await eventually(() => preview.locator('h1').innerText()).toBe('drift/missing');
    await window.capture('rule-page');
    await window.run('View: Close All Editors');

    await window.openFile(SOURCE);
    await page.keyboard.press('Control+Home');
    await quickFix('Deploy this file', 'quick-fix');
    await window.finishTask();
    await eventually(window.status).toBe('in sync');
  });

  it('moves what was typed in a deployed copy to the source', async () => {
    const { host } = editor;
    const { page } = window;
    const deployed = host.read(COPY);
    await lens('Deploys to').click();
    await eventually(text).toContain('# SOURCE:');
    await page.keyboard.press('Control+End');
    await page.keyboard.type('import report');
    await page.keyboard.press('Escape');
    await eventually(lenses).toContain('Open Source | Move My Edit to the Source');
    await window.capture('copy');
    await lens('Move My Edit').click();
    await eventually(text).toMatch(/^(?!.*SOURCE).*import report/);
    expect(await page.locator('.tab.dirty').count()).toBe(1);
    expect(host.read(COPY)).toBe(deployed);
  });

  it('registers an import, and silences a finding with the reason given', async () => {
    const { host } = editor;
    host.write('ops/report.py', '');
    host.commit();
    await window.page.keyboard.press('Control+End');
    await quickFix('Register ops/report.py');
    await eventually(() => window.page.locator('.tab.dirty').count()).toBe(2);
    await window.run('File: Save All Files');
    await eventually(() => host.read(SCRIPT)).toContain('register "ops/report.py" "${AGENT_HOME}/scripts/report.py"');

    await window.openFile('ops/report.py');
    await quickFix('Silence drift/missing');
    await eventually(window.question).toContain('Why is this fine?');
    await window.answer('not yet');
    await eventually(window.status).toBe('in sync');
    await window.run('File: Save All Files');
    await eventually(() => host.read(SCRIPT)).toContain('# driftlock-ignore drift/missing: not yet\n');
  });

  it('updates the line when its source is renamed', async () => {
    const { page } = window;
    await window.openFile('ops/schema.sql');
    await window.run('File: Reveal Active File in Explorer View');
    await page.locator('.explorer-folders-view .monaco-list-row.focused', { hasText: 'schema.sql' }).waitFor();
    await page.keyboard.press('F2');
    await page.locator('.explorer-folders-view input').fill('tables.sql');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'OK' }).click();
    await eventually(() => page.locator('.tab.dirty').count()).toBe(1);
    await window.run('File: Save All Files');
    await eventually(() => editor.host.read(SCRIPT)).toMatch(
      /register "ops\/tables.sql" +"\$\{AGENT_HOME\}\/db\/schema.sql"/,
    );
  });
});
