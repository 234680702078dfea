import { expect, test } from 'vitest';
import { TrackedFiles } from './tracked-files';

const files = new TrackedFiles(['jobs/z/é', 'jobs0', 'jobs.txt', 'jobs/a', 'jobs-old/a', 'jobs0x/a']);

test.each([
  ['jobs', ['a', 'z/é']],
  ['jobs/z', ['é']],
  ['job', []],
  ['jobs0', []],
  ['.', files.all],
])('what lies below %s is listed and counted without its neighbours', (directory, below) => {
  expect([files.below(directory), files.countBelow(directory)]).toEqual([below, below.length]);
});
