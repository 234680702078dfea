import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { sensitiveWrite } from './sensitive-write';

test('a credential file needs a mode or a umask', async () => {
  const shell = marksOf(sensitiveWrite, 'shell');
  const write = 'echo "$json" >~/.qwen/oauth_creds.json';
  expect(await shell(write)).toEqual([write]);
  expect(await shell('umask 077', write)).toEqual([]);
  expect(await shell(write, 'chmod 600 "$HOME/.qwen/oauth_creds.json"')).toEqual([]);
});

test('so it does in Python', async () => {
  const python = marksOf(sensitiveWrite, 'python');
  const lines = ['path = Path.home() / ".qwen" / "oauth_creds.json"', 'path.write_text(text)'];
  expect(await python(...lines)).toEqual(['path.write_text(text)']);
  expect(await python(...lines, 'path.chmod(stat.S_IRUSR)')).toEqual([]);
});
