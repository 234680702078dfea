import fs from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from '../scripts/generated';

test.each(Object.entries(generatedFiles()))('%s is as `npm run generate` writes it', (file, text) => {
  expect(fs.readFileSync(file, 'utf8')).toBe(text);
});
