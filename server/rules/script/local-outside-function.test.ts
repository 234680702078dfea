import { expect, test } from 'vitest';
import { marksOf } from '../../../test/support/lint';
import { localOutsideFunction } from './local-outside-function';

const shell = marksOf(localOutsideFunction, 'shell');
const VERBS = 'case $1 in\n  update) local from=$REPO/helper ;;\nesac';

test("a helper's update arm may use local only inside a function", async () => {
  expect(await shell('set -e', VERBS)).toEqual(['local from=$REPO/helper']);
  expect(await shell('set -e', `main() { ${VERBS}; }`, 'main "$@"')).toEqual([]);
});

test('subshells and eval in a function, prose and data pass', async () => {
  expect(await shell('f() { (local a); eval "local b"; }', 'echo local c', 'cat <<E', 'local d', 'E')).toEqual([]);
});
