import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { destructive } from './destructive';

test('a command in a nested shell, or handed to a function, is marked where it stands', async () => {
  const lines = ["sudo sh -c 'cd /tmp; rm -rf /etc'", 'run() { "$@"; }', 'run rm -fr ~'];
  expect(await marksOf(destructive, 'shell')(...lines)).toEqual(['rm -rf /etc', 'rm -fr ~']);
});

test('a function that is called twice is one finding, which quotes nothing', async () => {
  expect(await hitsOf(destructive, 'shell', 'wipe() { rm -r /home/hunter2; }; wipe; wipe')).toMatchObject([
    { message: 'this deletes a home directory.' },
  ]);
});

test.each(['rm -rf "/home/$USER"', 'dd if=x.img of="/dev/$DISK"'])(
  '%s is reported, though a variable is in its path',
  async (line) => {
    expect(await marksOf(destructive, 'shell')(line)).toEqual([line]);
  },
);
