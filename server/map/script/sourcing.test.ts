import { expect, it } from 'vitest';
import { calls, read } from './test-host';

const SCRIPT = 'if [[ -f .env ]]; then set -a; source .env; set +a; fi\nD="${D:-/default}"\nregister a "$D/a"';
const withDotenv = (text: string) => ({ files: { '/repo/.env': text } });

it('takes a variable from the pin, else the .env, else the environment, else the default', () => {
  const inherited = { D: '/inherited' };
  expect(calls(SCRIPT)).toEqual(['a /default/a']);
  expect(calls(SCRIPT, { inherited })).toEqual(['a /inherited/a']);
  expect(calls(SCRIPT, { inherited, ...withDotenv('D=~/file') })).toEqual(['a /home/ada/file/a']);
  expect(calls(SCRIPT, { inherited, ...withDotenv('D=/file'), pinned: { D: '/pinned' } })).toEqual(['a /pinned/a']);
});

it.each([
  '  export D="/file"  # note\r\n',
  'A="open\nD=/file\nB="also open\n',
  "it's broken\nA = b\nif (\nD='/file'\n",
  'CERT="one\ntwo==\n"\nD=/file\n',
  'if true; then\n  D=/file\nfi\n',
])('reads the sound lines of the .env %j', (text) => {
  expect(read(SCRIPT, withDotenv(text))).toMatchObject({ errors: [], calls: [{ dest: { value: '/file/a' } }] });
});

it('does not fall back to the default where the line for the variable is itself broken', () => {
  expect(calls(SCRIPT, withDotenv('D="/file\nE=1'))).toEqual(['a <$D>']);
});

it('lets no secret out, nor any other value that is not in a path', () => {
  const host = {
    inherited: { GH_TOKEN: 'hunter1' },
    ...withDotenv('API_KEY=hunter2\nLABEL=hunter3\nA=x$hunter4\nB=$(cat hunter5)\nCOPY=$API_KEY'),
  };
  const text = '. ./.env\nregister "$GH_TOKEN" "/$API_KEY" "$LABEL"\nregister "$A" "$B"\nregister "$COPY" "${!LABEL}"';
  const script = read(text, host);
  expect(calls(text, host)).toEqual(['<$GH_TOKEN> <$API_KEY>', '<$A> <$B>', '<$COPY> <$LABEL>']);
  expect(JSON.stringify([script, ['GH_TOKEN', 'API_KEY', 'COPY'].map((name) => script.variable(name))])).not.toContain(
    'hunter',
  );
});

it('places the calls of a sourced file on the source command', () => {
  const line = 'source "$(dirname "$0")/map.sh"';
  const files = { '/repo/ops/map.sh': 'register a "$D/$(basename "$BASH_SOURCE")"\nreturn\nregister b /b' };
  const span = { start: 5, end: 5 + line.length };
  expect(read(`D=/d\n${line}`, { files }).calls).toMatchObject([
    { span, source: { span }, dest: { span, value: '/d/map.sh' } },
  ]);
});

it('follows a wrapper that a sourced file defines', () => {
  const files = { '/repo/lib.sh': 'tool() { register "$1" "$BIN/$1"; }' };
  expect(calls('BIN=/bin\n. lib.sh\ntool a', { files })).toEqual(['a /bin/a']);
});

it('passes over a file that it cannot find', () => {
  expect(calls('D=/d\nsource "$(mktemp)"\nsource /absent\nregister a "$D"')).toEqual(['a /d']);
});

it('looks at no path that the map does not depend on', () => {
  const touched: string[] = [];
  const script = `${SCRIPT}
    [[ -d /precondition ]] || exit 1
    for old in /a.env /b.env; do [[ -f $old ]] && rm "$old"; done
    tidy() { for lock in "$D"/*.lock; do rm "$lock"; done; [[ -f $D/a ]] && chmod 444 "$D/a"; }
    tidy`;
  expect(read(script, { touched }).modes).toHaveLength(1);
  expect(touched).toEqual(['/repo/.env']);
});
