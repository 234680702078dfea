/** Which version an edit started from, in clones and on hosts that hold only part of the evidence. */
import { describe, expect, test } from 'vitest';
import { Doctor } from '../../server/engine/doctor';
import { configuredHost, type Scenario } from '../support/scenario';

const [SOURCE, COPY] = ['job.txt', '~/bot/job.txt'];
const STATE = '~/.local/state/driftlock';
const lines = (words: string) => `${words.replaceAll(' ', '\n')}\n`;

function hostWith(text: string) {
  return configuredHost({ files: [{ source: SOURCE, dest: COPY }] }, { [SOURCE]: lines(text) });
}

function commit(host: Scenario, text: string) {
  host.write(SOURCE, lines(text));
  host.commit();
}

/** Replaces the repo by a clone of it. The original stays as the clone's remote, at `~/origin`. */
function reclone(host: Scenario, ...options: string[]) {
  host.git('config', 'uploadpack.allowFilter', 'true');
  host.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  host.git('clone', '-q', ...options, `file://${host.repo}`, host.path('~/clone'));
  host.run('mv', host.repo, host.path('~/origin'));
  host.write(`${host.repo}/.keep`, '');
  host.run('cp', '-a', `${host.path('~/clone')}/.`, host.repo);
  host.remove('.keep');
  host.git('remote', 'set-url', 'origin', `file://${host.path('~/origin')}`);
  host.append('.git/config', '[user]\nname = Demo\nemail = demo@example.com\n');
}

/** The copy is edited at its top, and a fix is committed at the source's end. */
function hostWithEditAndFix() {
  const host = hostWith('a b c d');
  host.cli('deploy');
  commit(host, 'a b c d fix');
  host.write(COPY, lines('A b c d'));
  return host;
}

test('a conflict that was adopted asks for a commit, and the deploy then goes through', () => {
  const host = hostWithEditAndFix();
  host.cli('adopt', SOURCE);
  const remedies = [host.json('deploy').refusals[0].remedy, host.json('doctor').findings[0].remedy];
  expect(remedies).toEqual(Array(2).fill(expect.stringMatching(/^Commit job\.txt first/)));
  host.commit();
  expect([host.cli('deploy').status, host.read(COPY)]).toEqual([0, lines('A b c d fix')]);
});

describe('a shallow clone', () => {
  test('refuses an edit whose base it lacks, and merges it once the history is fetched', () => {
    const host = hostWithEditAndFix();
    reclone(host, '--depth', '1');
    expect(host.json('adopt', SOURCE).refusals).toMatchObject([{ remedy: expect.stringContaining('--unshallow') }]);
    expect(host.git('status', '--porcelain')).toBe('');

    host.git('fetch', '-q', '--unshallow');
    expect(host.json('adopt', SOURCE).adoption).toBe('merged');
    expect(host.read(SOURCE)).toBe(lines('A b c d fix'));
  });

  test('refuses it with no record too, and --force says what it drops', () => {
    const host = hostWithEditAndFix();
    reclone(host, '--depth', '1');
    host.remove(STATE);
    expect(host.cli('adopt', SOURCE).status).toBe(1);
    expect(host.json('adopt', '--force', SOURCE)).toMatchObject({
      ok: true,
      notes: [expect.stringContaining('drops 2 lines')],
    });
    expect(host.read(SOURCE)).toBe(lines('A b c d'));
  });

  test('that is stale does not deploy over a newer deploy', () => {
    const host = configuredHost({ files: [{ source: 'jobs/', dest: '~/bot/' }] }, { 'jobs/job.txt': 'old\n' });
    reclone(host, '--depth', '1');
    host.write('~/origin/jobs/job.txt', 'new\n');
    host.write('~/origin/jobs/added.txt', 'added\n');
    host.git('-C', host.path('~/origin'), 'add', '-A');
    host.git('-C', host.path('~/origin'), 'commit', '-qm', 'Newer');
    expect(host.cli('-C', host.path('~/origin'), 'deploy').status).toBe(0);

    expect([host.stateOf(COPY), host.cli('deploy').status]).toEqual(['other-commit', 1]);
    expect([host.read(COPY), host.exists('~/bot/added.txt')]).toEqual(['new\n', true]);
    host.git('pull', '-q');
    expect(host.cli('status').status).toBe(0);
  });

  test('that is newer deploys over an older deploy', () => {
    const host = hostWith('a');
    host.cli('deploy');
    commit(host, 'a b');
    reclone(host, '--depth', '1');
    expect([host.stateOf(COPY), host.cli('deploy').status, host.read(COPY)]).toEqual(['behind', 0, lines('a b')]);
  });
});

describe('a blobless clone', () => {
  test('tells an edit, shows it and adopts it', () => {
    const host = hostWith('a');
    commit(host, 'a b');
    host.cli('deploy');
    reclone(host, '--filter=blob:none');
    host.write(COPY, lines('a b mine'));
    expect(host.stateOf(COPY)).toBe('edited');
    expect(host.cli('diff').stdout).toContain('+mine');
    expect([host.cli('doctor').status, host.cli('deploy').status]).toEqual([1, 1]);
    expect([host.cli('adopt', SOURCE).status, host.read(SOURCE)]).toEqual([0, lines('a b mine')]);
  });

  test('fetches the base for adopt, and for nothing else', () => {
    const host = hostWithEditAndFix();
    reclone(host, '--filter=blob:none');
    const objects = host.git('count-objects', '-v');
    expect([host.stateOf(COPY), host.cli('doctor').status]).toEqual(['conflict', 1]);
    expect(host.git('count-objects', '-v')).toBe(objects);
    expect([host.cli('adopt', SOURCE).status, host.read(SOURCE)]).toEqual([0, lines('A b c d fix')]);
  });
});

describe("a copy that was last seen to hold HEAD's version", () => {
  function seenHost(...cloneOptions: string[]) {
    const host = hostWith('a');
    commit(host, 'a b');
    if (cloneOptions.length > 0) reclone(host, ...cloneOptions);
    host.write(COPY, lines('a b'));
    expect(host.stateOf(COPY)).toBe('in-sync');
    return host;
  }

  test('is told to be edited without a look at history', () => {
    const host = seenHost();
    host.write(COPY, lines('a b mine'));
    host.env.GIT_TRACE = host.path('~/trace');
    expect(host.stateOf(COPY)).toBe('edited');
    expect(host.read('~/trace').match(/built-in: git (log|cat-file)/g)).toEqual(['built-in: git cat-file']);
  });

  test.each([[[]], [['--filter=blob:none']]])(
    'is behind once an older version replaces it (clone options %j)',
    (options) => {
      const host = seenHost(...options);
      host.write(COPY, lines('a'));
      expect(host.stateOf(COPY)).toBe('behind');
    },
  );

  test("is of another commit once a branch's version replaces it", () => {
    const host = seenHost();
    host.git('checkout', '-qb', 'side');
    commit(host, 'a b side');
    host.git('checkout', '-q', 'main');
    host.write(COPY, lines('a b side'));
    expect(host.stateOf(COPY)).toBe('other-commit');
  });

  test('is not noted again after an edit is taken back', () => {
    const host = seenHost();
    const noted = host.read(`${STATE}/seen-copies.json`);
    host.write(COPY, lines('a b mine'));
    host.write(COPY, lines('a b'));
    expect([host.stateOf(COPY), host.read(`${STATE}/seen-copies.json`)]).toEqual(['in-sync', noted]);
  });

  test('is noted again if cp brings that version back over a later deploy', () => {
    const host = seenHost();
    const noted = host.read(`${STATE}/seen-copies.json`);
    commit(host, 'a b c');
    host.cli('deploy');
    // As after a script that was run by hand: the deploy is on record, and no check has followed it.
    host.write(`${STATE}/seen-copies.json`, noted);
    commit(host, 'a b');
    host.write(COPY, lines('a b'));
    expect(host.stateOf(COPY)).toBe('in-sync');
    host.write(COPY, lines('mine a b'));
    expect(host.stateOf(COPY)).toBe('edited');
  });
});

describe('a copy that cp placed', () => {
  function placedHost() {
    const host = hostWith('a b c');
    commit(host, 'a b c d');
    host.write(COPY, host.read(SOURCE));
    return host;
  }

  test.each(['status', 'deploy'])('is edited from the version that %s saw there', (command) => {
    const host = placedHost();
    host.cli(command);
    host.write(COPY, lines('A b c'));
    expect(host.stateOf(COPY)).toBe('edited');
    expect(host.json('adopt', SOURCE)).toMatchObject({ ok: true, notes: [] });
    expect(host.read(SOURCE)).toBe(lines('A b c'));
  });

  test('has a guessed base if nothing saw it, and both the finding and adopt say so', async () => {
    const host = placedHost();
    host.write(COPY, lines('A b c'));
    expect((await host.finding()).message).toContain('guess');
    expect(host.json('adopt', SOURCE).notes).toEqual([expect.stringContaining('guess')]);
  });

  test('is not taken for the version that was seen once a later one was placed', () => {
    const host = placedHost();
    host.cli('status');
    commit(host, 'a b c d e f');
    host.write(COPY, lines('A b c d e f'));
    expect([host.cli('adopt', SOURCE).status, host.read(SOURCE)]).toEqual([0, lines('A b c d e f')]);
  });
});

test('an edit is merged from a deployed commit that was amended since', () => {
  const host = hostWith('a b c d');
  host.cli('deploy');
  host.write(SOURCE, lines('a b c d fix'));
  host.git('commit', '-qam', 'Amended', '--amend');
  host.write(COPY, lines('A b c d'));
  expect([host.cli('adopt', SOURCE).status, host.read(SOURCE)]).toEqual([0, lines('A b c d fix')]);
  host.commit();
  expect([host.cli('deploy').status, host.read(COPY)]).toEqual([0, lines('A b c d fix')]);
});

test('a whole clone that lacks an amended commit is not told to unshallow, and takes the edit by hand', () => {
  const host = hostWith('a b c d');
  host.cli('deploy');
  host.write(SOURCE, lines('a b c d fix'));
  host.git('commit', '-qam', 'Amended', '--amend');
  host.write(COPY, lines('A b c d'));
  reclone(host);
  const [{ remedy }] = host.json('adopt', SOURCE).refusals;
  expect(remedy).not.toContain('unshallow');
  expect(remedy).toContain(`yourself and run \`driftlock deploy --force ${COPY}\``);
  commit(host, 'A b c d fix');
  expect([host.cli('deploy', '--force', COPY).status, host.read(COPY)]).toEqual([0, lines('A b c d fix')]);
});

test('a discarded edit that ends in `fi` is not settled by other lines that end in `fi`', () => {
  const host = hostWith('start');
  host.cli('deploy');
  host.write(COPY, lines('start if-mine mine fi'));
  host.cli('adopt', SOURCE);
  host.git('checkout', '.');
  commit(host, 'start if-other other fi');
  expect([host.cli('deploy').status, host.read(COPY)]).toEqual([1, lines('start if-mine mine fi')]);
});

test('an edit that was committed by hand, among other work, leaves the copy behind', () => {
  const host = hostWith('a b c d');
  host.cli('deploy');
  host.write(COPY, lines('A b c d'));
  commit(host, 'A b c d other');
  expect([host.stateOf(COPY), host.cli('deploy').status]).toEqual(['behind', 0]);
});

describe('adopt drops no line in silence', () => {
  test('where the only commit was amended after the copy was placed', () => {
    const host = hostWith('a b c');
    host.write(COPY, lines('A b c'));
    host.write(SOURCE, lines('a b c fix'));
    host.git('commit', '-qa', '--amend', '--no-edit');
    expect(host.json('adopt', SOURCE).notes).toEqual([expect.stringContaining('guess')]);
  });

  test('where a rollback brought back an edit from before the version that was last seen', () => {
    const host = hostWith('a b c d');
    host.write(COPY, lines('A b c d'));
    commit(host, 'a b c d fix');
    for (const command of ['deploy --force', 'rollback', `adopt ${SOURCE}`]) host.cli(...command.split(' '));
    expect(host.read(SOURCE)).toBe(lines('A b c d fix'));
  });
});

test('no remedy goes in a circle after a conflict, whether it is uncommitted or resolved in favour of HEAD', () => {
  const host = hostWith('a b c');
  host.cli('deploy');
  commit(host, 'a ours c');
  host.write(COPY, lines('a theirs c'));
  host.cli('adopt', SOURCE);
  expect(host.json('adopt', SOURCE).notes).toEqual([expect.stringContaining('commit and deploy')]);
  commit(host, 'a ours c');
  expect(host.json('deploy').refusals).toMatchObject([{ remedy: expect.stringContaining('on purpose') }]);
});

test('a doctor that is kept starts one git process for a further edit of a copy from an earlier deploy', async () => {
  const host = hostWith('a');
  host.cli('deploy');
  host.write('other.txt', 'later\n');
  host.commit();
  host.env.GIT_TRACE = host.path('~/trace');
  const doctor = new Doctor(host.repo, host.machine);
  for (const text of ['a mine', 'a mine more']) {
    host.write(COPY, lines(text));
    host.write('~/trace', '');
    doctor.inspector.disk.cache.noteEvent(host.path(COPY));
    expect((await doctor.examine())!.findings.map(({ rule }) => rule)).toEqual(['drift/edited']);
  }
  expect(host.read('~/trace').match(/built-in: git \S+/g)).toEqual(['built-in: git cat-file']);
});
