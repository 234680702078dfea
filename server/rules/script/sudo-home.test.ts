import { expect, test } from 'vitest';
import { hitsOf, marksOf } from '../../../test/support/lint';
import { sudoHome } from './sudo-home';

const [shell, python] = [marksOf(sudoHome, 'shell'), marksOf(sudoHome, 'python')];

const FIND_REPO = `import os, sys
from pathlib import Path

def find_repo(told=None):
    if told:
        return Path(told)
    here = Path(__file__).resolve().parent
    while here != here.parent:
        if (here / ".git").is_dir():
            return here
        here = here.parent
    return Path.home() / "agent-ops"
`;

test('a root copy that walks up from itself and falls back to the home finds no repo', async () => {
  expect(await hitsOf(sudoHome, 'python', FIND_REPO)).toMatchObject([
    { text: 'Path(__file__).resolve().parent', only: 'root-copy' },
  ]);
});

test('the same fallbacks pass once the repo can be given as an argument', async () => {
  expect(await python(FIND_REPO, 'parser.add_argument("--repo")')).toEqual([]);
  expect(await python(FIND_REPO, 'repo = find_repo(sys.argv[1])')).toEqual([]);
});

test.each([
  'os.path.expanduser("~/ops")',
  'os.path.join(os.environ["HOME"], "ops")',
  'os.getenv("OPS", f"{Path.home()}/ops")',
])("%s is root's", async (path) => {
  expect(await python('import os', `base = ${path}`)).toEqual([path]);
});

test.each(['"$HOME/ops"', '~/ops', '"${OPS:-$HOME/ops}"', '"$(cd "$(dirname "$0")/.." && pwd)"'])(
  'so is %s',
  async (path) => {
    expect(await shell('# takes no --repo option', `BASE=${path}`, 'wc -l "$BASE/banned"')).toEqual([path]);
  },
);

test.each([
  'BASE="${1:-$HOME/ops}"; wc -l "$BASE/banned"',
  'REPO=~/ops; case $1 in --repo) shift; REPO=$1 ;; esac',
  'REAL_HOME=$(getent passwd "$SUDO_USER" | cut -d: -f6); REPO=$REAL_HOME/ops',
  'CACHE=$HOME/.cache/ban',
  'echo "usage: $(basename "$0") ~/list"',
])('%s passes', async (line) => {
  expect(await shell(line)).toEqual([]);
});
