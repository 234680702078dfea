import { expect, test } from 'vitest';
import { FAKE, noise } from '../../../test/support/fake-secrets';
import { marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/credential-tracked');

test.each([
  [{ 'agent/.env': `A=1\nOPENROUTER_API_KEY=${FAKE.openRouter}` }, ['OPENROUTER_API_KEY']],
  [{ 'agent/auth.json': JSON.stringify({ access_token: noise(20) }) }, ['auth.json']],
  [{ '.env': `GH_TOKEN=${FAKE.github}`, '.gitignore': '.env' }, []],
  [{ '.env.example': 'OPENAI_API_KEY=your-key-here', '.env': 'PORT=80' }, []],
  [{ 'locales/auth.json': '{"title": "Sign in", "password": "Password"}' }, []],
])('case %#', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
