import { expect, test } from 'vitest';
import { CONFIG, ENV, marksOf } from '../../../test/support/hermes';

const marks = marksOf('agent/local-backend');

const PID = '~/.hermes/gateway.pid';

test.each([
  ['terminal: {backend: local}', []],
  [{ [CONFIG]: 'terminal: {backend: local}', [PID]: '1' }, ['backend']],
  [{ [CONFIG]: 'model: a', [ENV]: 'TELEGRAM_BOT_TOKEN=x' }, ['config.yaml']],
  [{ [ENV]: 'TERMINAL_ENV=docker', [PID]: '1' }, []],
  [
    {
      [CONFIG]: 'terminal: {backend: ssh}',
      '~/.hermes/profiles/a/config.yaml': 'terminal: {}',
      '~/.hermes/gateway_state.json': '{"served_profiles": ["a"]}',
    },
    ['terminal'],
  ],
  [{ '~/.hermes/gateway_state.json': '{"gateway_state": "stopped"}' }, []],
  ['terminal: {backend: docker, docker_volumes: ["~:/h", "~/work:/w", "data:/d"]}', ['"~:/h"']],
  ['terminal: {backend: docker, docker_extra_args: [-v, /run/docker.sock:/s]}', ['/run/docker.sock:/s']],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});
