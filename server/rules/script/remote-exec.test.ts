import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { remoteExec } from './remote-exec';

const shell = marksOf(remoteExec, 'shell');

test('a download may be run once its checksum is checked', async () => {
  const [download, run] = ['t=$(mktemp); curl -fsSLo "$t" https://get.example.com', 'bash "$t"'];
  expect(await shell(download, run)).toEqual([run]);
  expect(await shell(download, 'echo "$SUM  $t" | sha256sum -c', run)).toEqual([]);
});

test('a download is followed through a function and a variable', async () => {
  expect(await shell('get() { curl -s "$1"; }', 'code=$(get "$URL")', 'echo "$code" | sh')).toEqual(['sh']);
});
