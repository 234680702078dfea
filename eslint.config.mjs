import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['test/**', '**/*.test.ts'];

const folders = (...names) => `(^|/)(${names.join('|')})/`;
const EDITOR = { regex: '^vscode$', message: 'The server runs without an editor.' };
const IO = { regex: '^(node:(fs|child_process|os)|simple-git|chokidar)', message: 'I/O belongs in server/host.' };
const FRONT_ENDS = ['cli', 'lsp', 'agents'];

/** Data flows host -> shell -> map -> drift, lock -> rules -> engine -> deploy -> front ends; imports point back. */
function layer(name, later, ...more) {
  const upward = { regex: `^\\.\\./.*${folders(...later).replace('(^|/)', '(?<=/)')}`, message: 'A later layer.' };
  return {
    files: [`server/${name}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: [EDITOR, upward, ...more] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: [...TESTS, '**/*.mjs', '*.mts'],
    extends: [typescript.configs.disableTypeChecked],
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  layer('text', ['host', 'shell', 'map', 'drift', 'lock', 'rules', 'engine', 'deploy', ...FRONT_ENDS], IO),
  layer('host', ['shell', 'map', 'drift', 'lock', 'rules', 'engine', 'deploy', ...FRONT_ENDS]),
  layer('shell', ['host', 'map', 'drift', 'lock', 'rules', 'engine', 'deploy', ...FRONT_ENDS], IO),
  layer('map', ['drift', 'lock', 'rules', 'engine', 'deploy', ...FRONT_ENDS], IO),
  layer('drift', ['lock', 'rules', 'engine', 'deploy', ...FRONT_ENDS], IO),
  layer('lock', ['rules', 'engine', 'deploy', ...FRONT_ENDS], IO),
  layer('rules', ['engine', 'deploy', ...FRONT_ENDS], IO, {
    regex: folders('host'),
    allowTypeImports: true,
    message: 'A rule is pure: facts in, findings out.',
  }),
  layer('engine', ['deploy', ...FRONT_ENDS], IO),
  layer('deploy', FRONT_ENDS, IO),
  layer('lsp', ['cli', 'agents'], IO),
  layer('cli', ['src'], IO),
  {
    files: ['src/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/server/(?!lsp/protocol$|text/)', message: 'The client holds no drift logic.' }] },
      ],
    },
  },
);
