import { expect, test } from 'vitest';
import { ENV, fixed, MANAGED, marksOf } from '../../../test/support/hermes';

const RULE = 'agent/yolo';
const marks = marksOf(RULE);

const YOLO = 'HERMES_YOLO_MODE';
const UNIT = 'ops/hermes.service';

test.each([
  [{ [ENV]: `\uFEFFexport ${YOLO} = "True" # why\r\n` }, [YOLO]],
  [{ [ENV]: `${YOLO}=1\n${YOLO}=0\n` }, []],
  [{ [ENV]: `# ${YOLO}=1\nNOTE="a\n${YOLO}=1\n"\n` }, []],
  [{ [ENV]: `${YOLO}=1`, [`${MANAGED}/.env`]: `${YOLO}=0` }, []],
  [{ [ENV]: `${YOLO}=false`, '~/.hermes/gateway_state.json': '{"code_version": "0.12.0"}' }, [YOLO]],
  [{ [ENV]: `${YOLO}=false`, '~/.hermes/gateway_state.json': '{"code_version": "0.13.0"}' }, []],
  [{ [ENV]: '', '~/.config/systemd/user/hermes-gateway.service': `Environment="${YOLO}=1"` }, [YOLO]],
  [{ [UNIT]: `# Environment=${YOLO}=1\nExecStart=/bin/hermes \\\n --yolo` }, ['--yolo']],
  [{ 'a.plist': `<key>${YOLO}</key>\n<string>1</string>` }, [YOLO]],
  [{ 'run.sh': `if true; then sudo -u a ${YOLO}=1 hermes; fi\nout=$(hermes chat --yolo)` }, [`${YOLO}=1`, '--yolo']],
  [{ 'run.sh': `# ${YOLO}=1\necho hermes --yolo ${YOLO}=1\ngemini --yolo` }, []],
])('%j', async (files, expected) => {
  expect(await marks(files)).toEqual(expected);
});

test.each([
  [ENV, `A=1\nexport ${YOLO}=1\nB=2\n`, 'A=1\nB=2\n'],
  [UNIT, `[Service]\nEnvironment=${YOLO}=1\n`, '[Service]\n'],
  [UNIT, `Environment=A=1 "${YOLO}=1"\n`, 'Environment=A=1 \n'],
  ['run.sh', `export ${YOLO}=1\nhermes\n`, 'hermes\n'],
  ['run.sh', `${YOLO}=1 hermes\n`, 'hermes\n'],
  ['run.sh', 'hermes --yolo chat\n', 'hermes chat\n'],
  ['run.sh', `if true; then\n  export ${YOLO}=1\nfi\n`, undefined],
])('the fix of %s with %j removes nothing else', async (file, text, expected) => {
  expect(await fixed(RULE, text, file)).toBe(expected);
});
