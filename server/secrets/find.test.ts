import { expect, test } from 'vitest';
import { FAKE, noise } from '../../test/support/fake-secrets';
import { findSecrets } from './find';

const marked = (text: string) => findSecrets(text).map(({ span }) => text.slice(span.start, span.end));

test.each(Object.entries(FAKE))('%s is found once, and the result holds none of it', (_, secret) => {
  const text = `token = "${secret}" # secretlint-disable-line`;
  expect(marked(text)).toEqual([secret]);
  expect(JSON.stringify(findSecrets(text))).not.toContain(secret.slice(-12));
});

test.each([
  ['AWS_SECRET_ACCESS_KEY=', noise(40), ''],
  ['{"api_key": "', noise(24), '"}'],
  ['curl -H "Authorization: Bearer ', noise(32), '"'],
  ['TOKEN="${TOKEN:-', noise(32), '}"'],
])('a value of no known shape is found by its name: %s', (before, value, after) => {
  expect(marked(before + value + after)).toEqual([value]);
});

test('a password in a URL is found, whatever the host is called', () => {
  expect(findSecrets(`postgres://app:${noise(14)}@db.example.com/app`)).toMatchObject([
    { kind: 'a database password' },
  ]);
});

test.each([
  `TOKEN=ghp_${'x'.repeat(36)}`,
  'SLACK_TOKEN=xoxb-your-token-here',
  'API_KEY="${OPENAI_API_KEY}"',
  'password = read_password_from_keyring_v2(user)',
  'TOKEN=/run/secrets/a1b2c3d4e5f6g7h8',
  'secret: my-app-tls-certificate-2024',
  'postgres://app:$db_password@db/app',
  'postgres://postgres:postgres@localhost/app',
  'AWS_ACCOUNT_ID=402917365518',
  `SHA256=${noise(64)}`,
])('%s is no secret', (text) => {
  expect(findSecrets(text)).toEqual([]);
});
