import { expect, test } from 'vitest';
import { hitsOf } from '../../../test/support/lint';
import { unsafePython } from './unsafe-python';

test.each(['importlib.import_module(name)', '__import__("subprocess")', 'exec(source)'])(
  '%s is only info',
  async (text) => {
    expect(await hitsOf(unsafePython, 'python', text)).toMatchObject([{ text, level: 'info' }]);
  },
);

test('what remote-exec reports is not reported again', async () => {
  expect(await hitsOf(unsafePython, 'python', 'exec(requests.get(url).text)')).toEqual([]);
});

test('a half-typed line does not hide the others', async () => {
  expect(await hitsOf(unsafePython, 'python', 'pickle.loads(blob)\nprint "old"\ndef f(')).toHaveLength(1);
});

test('a command that only starts like SQL passes', async () => {
  expect(await hitsOf(unsafePython, 'python', 'runner.execute(f"update {name}")')).toEqual([]);
});
