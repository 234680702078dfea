import { expect, test } from 'vitest';
import { marksOf, SKILL } from '../../../test/support/hermes';

const marks = marksOf('agent/credential-mount');

test.each([
  [
    'terminal: {credential_files: [./.env, google_token.json, a/../../b, mcp-tokens/a.json]}',
    ['./.env', 'a/../../b', 'mcp-tokens/a.json'],
  ],
  [{ [SKILL]: '---\nrequired_credential_files: [{path: auth.json}, ~/.ssh/id_rsa]\n---\n' }, ['path', '~/.ssh/id_rsa']],
  ['terminal: {backend: docker, docker_volumes: ["~/.aws:/a:ro", "~/.gitconfig:/g"]}', ['"~/.aws:/a:ro"']],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
