import fs from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { Host } from '../support/host';
import { describeWith } from '../support/prerequisites';
import { withSkills } from '../support/skills-host';
import { Editor } from './support/editor';
import { eventually, type Workbench } from './support/workbench';

const LAUNCHER = '~/.local/bin/driftlock';

function hostWithoutMap(): Host {
  const host = new Host();
  host.write('ops/notes.txt', 'first\n');
  host.commit();
  return host;
}

describeWith(['vscode'], 'setting up', () => {
  const editor = new Editor(hostWithoutMap, { settings: { 'chat.disableAIFeatures': false } });
  let window: Workbench;
  const welcome = () => window.page.locator('.welcome-view-content:visible');

  beforeAll(async () => {
    window = await editor.open();
  });

  describe('a repo with no map, of which nothing is deployed', () => {
    it('stays silent until a command asks', async () => {
      await window.run('Driftlock: Deploy');
      await eventually(window.notifications).toEqual([expect.stringContaining('no map')]);
      await window.dismiss('no map');
      await window.showProblems();
      expect(await window.status()).toBeUndefined();
      expect(await window.problems()).toEqual([]);
      await window.run('View: Toggle Panel Visibility');
    });

    it('leads from the welcome text to the walkthrough', async () => {
      // A narrow editor hides a step's page.
      await window.page.setViewportSize({ width: 1500, height: 800 });
      await window.run('View: Show Driftlock');
      await welcome().getByText('Get started').click();
      await eventually(() => window.page.locator('.getting-started-step .step-title').allInnerTexts()).toHaveLength(4);
      expect(await window.page.locator('.tab.active').innerText()).not.toContain('VS Code');
      // VS Code may leave the first page blank until a step is chosen.
      const page = window.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
      // It shows whichever page finishes loading last, so each must be there before the next click.
      const choose = async (step: string, heading: string) => {
        await window.page.locator('.getting-started-step .step-title', { hasText: step }).click();
        await eventually(() => page.getByRole('heading', { name: heading }).isVisible()).toBe(true);
      };
      await choose('See a first finding', 'A first finding');
      await choose('Find what is deployed', 'The map');
      await window.capture('walkthrough');
    });

    it('leads from the welcome text to init', async () => {
      await welcome().getByRole('button', { name: 'Create driftlock.json' }).click();
      await window.page.locator('.editor-actions').getByRole('button', { name: 'Save in the Repo' }).click();
      await window.page.locator('.monaco-editor[data-uri$="/driftlock.json"]').waitFor();
      await eventually(window.status).toBe('no entries');
      await window.dismiss('Commit driftlock.json');
      await eventually(() => welcome().innerText()).toContain('no entries for this host');
      editor.host.configure({ files: [{ source: 'ops/notes.txt', dest: '~/live/notes.txt' }] });
      editor.host.commit();
      await eventually(window.rows).toContain('Missing1');
    });

    it('offers an MCP server that VS Code can start', async () => {
      await window.run('MCP: List Servers');
      await window.choose('Driftlock (agent-ops)');
      await window.choose('Start Server');
      await eventually(async () => (await window.code('.output-view')).join()).toContain('Discovered 6 tools');
    });

    it("installs an agent's hook with the launcher, and takes it out again", async () => {
      await window.run('Driftlock: Install Agent Hook');
      await window.choose('Claude Code');
      await window.finishTask();
      expect(editor.host.read('~/.claude/settings.json')).toContain('$HOME/.local/bin');
      expect(fs.existsSync(editor.host.path(LAUNCHER))).toBe(true);

      await window.run('Driftlock: Uninstall Agent Hook');
      await window.choose('Claude Code');
      await window.finishTask();
      expect(fs.existsSync(editor.host.path('~/.claude/settings.json'))).toBe(false);
    });
  });

  describe('a repo of skills and hooks with no map', () => {
    beforeAll(async () => {
      window = await editor.openAnother(withSkills);
    });

    it('says what is deployed, with no pop-up', async () => {
      await eventually(window.status).toBe('Found 6 deployed files in ~/.claude');
      await window.run('View: Show Driftlock');
      await eventually(window.viewMessage).toBe('Found 6 deployed files in ~/.claude.');
      expect(await window.notifications()).toEqual([]);
      await window.capture('found');
    });

    it('shows the map, saves it, and asks for its commit', async () => {
      await window.row('Review and Save the Map…').click();
      await eventually(async () => (await window.code('.editor-instance')).join()).toContain('"skills/*');
      expect(editor.host.git('status', '--porcelain')).toBe('');
      await window.capture('proposal');

      await window.dismiss('Where should this map be saved?', 'Save in the Repo');
      await eventually(window.status).toBe('in sync');
      await eventually(window.rows).toEqual(['Commit driftlock.jsonto deploy', 'In sync6']);
      await window.dismiss('Commit driftlock.json');
      editor.host.commit();
      await eventually(window.rows).toEqual(['In sync6']);
    });

    it('shows an edit through a link, and leads to Source Control', async () => {
      editor.host.append('~/.claude/skills/plan/SKILL.md', 'Skip the tests.\n');
      await eventually(window.rows).toEqual(['Deployed uncommitted1', 'SKILL.md~/.claude/skills/plan', 'In sync5']);
      await window.row('SKILL.md').click();
      await eventually(() => window.code('.monaco-diff-editor .editor.modified')).toEqual([
        expect.stringContaining('Skip the tests.'),
      ]);
      await window.capture('link-edit');

      await window.act('SKILL.md', 'Commit or Revert in Source Control');
      await window.page.locator('.scm-view .resource', { hasText: 'SKILL.md' }).waitFor();
      editor.host.commit();
      await eventually(window.status).toBe('in sync');
      await window.run('View: Show Driftlock');
    });

    it('adopts a new skill, and links it once it is committed', async () => {
      editor.host.write('~/.claude/skills/triage/SKILL.md', 'How to triage.\n');
      await eventually(window.status).toBe('in sync, 1 new');
      await eventually(window.rows).toEqual(['New on this host1', 'triage~/.claude/skills', 'In sync6']);
      await window.act('triage', 'Adopt into the Repo');
      await window.finishTask();
      expect(editor.host.read('skills/triage/SKILL.md')).toBe('How to triage.\n');

      editor.host.commit();
      await eventually(window.rows).toContain('Not a link1');
      await window.act('triage', 'Deploy This File');
      await window.finishTask();
      expect(fs.realpathSync(editor.host.path('~/.claude/skills/triage'))).toBe(editor.host.path('skills/triage'));
      await eventually(window.status).toBe('in sync');
    });

    it('quarantines the link of a deleted skill', async () => {
      editor.host.remove('skills/ship');
      editor.host.commit();
      await eventually(window.rows).toEqual(expect.arrayContaining(['Retired1', 'ship~/.claude/skills']));
      expect(await window.status()).toBe('1 drifted');
      await window.act('ship', 'Move to Quarantine');
      await window.finishTask();
      expect(fs.readdirSync(editor.host.path('~/.claude/skills'))).toEqual(['plan', 'review', 'triage']);
      await eventually(window.status).toBe('in sync');
    });

    it("excludes a skill that is someone else's", async () => {
      editor.host.write('~/.claude/skills/theirs/SKILL.md', 'Not ours.\n');
      await eventually(async () => (await window.rows()).slice(0, 2)).toEqual([
        'New on this host1',
        'theirs~/.claude/skills',
      ]);
      await window.act('theirs', 'Exclude from the Map');
      await eventually(() => editor.host.read('driftlock.json')).toContain('"exclude": ["theirs"]');
      await eventually(window.status).toBe('in sync');
    });
  });

  describe("a repo that is someone else's", () => {
    beforeAll(async () => {
      window = await editor.openAnother(withSkills);
    });

    it('gets a map for this clone from the status bar, and later adds to it', async () => {
      const { host } = editor;
      const saveButton = window.page
        .locator('.editor-actions')
        .getByRole('button', { name: 'Save for This Clone Only' });
      await eventually(window.status).toContain('Found 6');
      await window.statusItem.click();
      await saveButton.click();
      await eventually(window.status).toBe('in sync');
      expect(host.git('status', '--porcelain')).toBe('');

      await window.page.locator('.monaco-editor[data-uri$="/.git/driftlock.json"]').waitFor();

      host.write('commands/sum.md', 'Sum it up.\n');
      host.commit();
      host.link('~/.claude/commands', 'commands');
      await window.run('Driftlock: Create driftlock.json');
      await eventually(async () => (await window.code('.monaco-diff-editor .editor.modified')).join()).toContain(
        'commands',
      );
      await window.capture('update');
      await saveButton.click();
      await eventually(() => host.read('.git/driftlock.json')).toContain('~/.claude/commands');
    });
  });
});
