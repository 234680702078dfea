import { expect, test } from 'vitest';
import { audit, CONFIG, ENV, hermesHost } from '../../../test/support/hermes';

const RULE = 'agent/smart-approval';

test.each([
  ['approvals: {mode: smart}', '', ['info']],
  ['model: a', '', ['info']],
  ['approvals: {mode: smart}', 'GATEWAY_ALLOW_ALL_USERS=true', ['warning']],
  ['approvals: {mode: manual}', 'GATEWAY_ALLOW_ALL_USERS=true', []],
])('%j with %j', async (config, env, expected) => {
  const findings = await audit(hermesHost({ [CONFIG]: config, [ENV]: env }), RULE);
  expect(findings.map(({ severity }) => severity)).toEqual(expected);
});
