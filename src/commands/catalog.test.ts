import fs from 'node:fs';
import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { CLI_COMMANDS, EDITOR_COMMANDS } from './catalog';

const COMMANDS = [...CLI_COMMANDS, ...EDITOR_COMMANDS];

it('declares every command in the manifest', () => {
  const inPalette = manifest.contributes.commands.filter(({ category }) => category === 'Driftlock');
  expect(inPalette.map(({ command, title }) => [command, title]).sort()).toEqual(
    COMMANDS.map(({ id, title }) => [id, title]).sort(),
  );
});

it('documents every command and setting', () => {
  const manual = fs.readFileSync('docs/editor.md', 'utf8');
  const names = [...COMMANDS.map(({ id }) => id), ...Object.keys(manifest.contributes.configuration.properties)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
