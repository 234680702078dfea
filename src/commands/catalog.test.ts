import fs from 'node:fs';
import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { CLI_COMMANDS, COMPARE, COMPLETE_MERGE, MERGE, RESTART_SERVER, SHOW_LOG } from './catalog';

const COMMANDS = [...CLI_COMMANDS, RESTART_SERVER, SHOW_LOG, COMPARE, MERGE, COMPLETE_MERGE];

it('declares every command in the manifest', () => {
  expect(manifest.contributes.commands).toEqual(
    COMMANDS.map(({ id, title }) => ({ command: id, title, category: 'Driftlock' })),
  );
});

it('documents every command and setting', () => {
  const manual = fs.readFileSync('docs/editor.md', 'utf8');
  const names = [...COMMANDS.map(({ id }) => id), ...Object.keys(manifest.contributes.configuration.properties)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
