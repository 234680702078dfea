import fs from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { PARSER_FILES } from '../server/host/python-parser';

/** secretlint loads a large crypto library on demand, for a rule that we don't run. */
const withoutSecretlintExtras: Plugin = {
  name: 'without-secretlint-extras',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/index-/ }, ({ importer, kind }) =>
      importer.includes('@secretlint') && kind === 'dynamic-import' ? { external: true } : undefined,
    );
  },
};

const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's CommonJS build hides its requires from bundlers.
  mainFields: ['module', 'main'],
  loader: { '.template': 'text' },
  plugins: [withoutSecretlintExtras],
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
