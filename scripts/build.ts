import fs from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import { PARSER_FILES } from '../server/host/python-parser';

const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's CommonJS build hides its requires from bundlers.
  mainFields: ['module', 'main'],
  loader: { '.template': 'text' },
  minify: true,
  logLevel: 'warning',
};

fs.mkdirSync('dist', { recursive: true });
for (const [name, module] of Object.entries(PARSER_FILES)) fs.copyFileSync(require.resolve(module), `dist/${name}`);

for (const name of fs.readdirSync('dist')) if (name.endsWith('.cache')) fs.rmSync(`dist/${name}`, { force: true });

const cli = { ...shared, supported: { 'dynamic-import': false } };

Promise.all([
  build({ ...shared, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  build({
    ...shared,
    entryPoints: ['server/cli/launch.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({ ...cli, entryPoints: ['server/cli/main.ts'], outfile: 'dist/main.js' }),
  build({ ...cli, entryPoints: ['server/cli/status-main.ts'], outfile: 'dist/status.js' }),
]).catch(() => {
  process.exitCode = 1;
});
