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

/** A bundle for one command leaves out the others, which `program.ts` would load only if they were called. */
function onlyCommand(module: string): Plugin {
  return {
    name: 'only-command',
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\// }, ({ kind, importer, path }) =>
        kind === 'dynamic-import' && importer.endsWith('/cli/program.ts') && path !== module
          ? { external: true }
          : undefined,
      );
    },
  };
}

/** The MCP SDK is a bundle of its own, so that no other command reads it. */
const mcpSdkApart: Plugin = {
  name: 'mcp-sdk-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/mcp\/sdk-server$/ }, () => ({ path: './mcp.js', external: true }));
  },
};

/** Half of the SDK's bundle would be for what our server never does: asking the user for input, and zod 3 schemas. */
const withoutMcpExtras: Plugin = {
  name: 'without-mcp-extras',
  setup(bundler) {
    const namespace = 'unused';
    bundler.onResolve({ filter: /\/ajv-provider\.js$|^zod\/v3$|^zod-to-json-schema$/ }, ({ path }) => ({
      path,
      namespace,
    }));
    bundler.onLoad({ filter: /./, namespace }, () => ({
      contents: 'export class AjvJsonSchemaValidator {}; export let object, zodToJsonSchema;',
    }));
  },
};

/** esbuild copies a built-in module's members once for each file that imports it, which the hook has no time for. */
const sharedBuiltins: Plugin = {
  name: 'shared-builtins',
  setup(bundler) {
    const namespace = 'builtin';
    bundler.onResolve({ filter: /^node:(fs|path)$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path) ?? {});
      const members = names.map((name) => `export const ${name} = /* @__PURE__ */ Reflect.get(all, '${name}');`);
      return { contents: `const all = require('${path}'); export default all; ${members.join(' ')}` };
    });
  },
};

/** As the launcher wants it: one function, in ASCII, so that it is neither copied nor decoded on each start. */
async function buildCli(entry: string, outfile: string, ...plugins: Plugin[]): Promise<void> {
  const { outputFiles } = await build({
    ...shared,
    entryPoints: [entry],
    supported: { 'dynamic-import': false },
    plugins: [withoutSecretlintExtras, mcpSdkApart, ...plugins],
    banner: { js: '(function (require, module, __filename, __dirname) {' },
    footer: { js: '})' },
    write: false,
  });
  // esbuild escapes strings, but not regular expressions.
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(outfile, outputFiles[0]?.text.replace(/[\u0080-\uffff]/g, escape) ?? '');
}

Promise.all([
  build({ ...shared, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  build({
    ...shared,
    entryPoints: ['server/cli/launch.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  }),
  buildCli('server/cli/main.ts', 'dist/main.js'),
  buildCli('server/cli/main.ts', 'dist/doctor.js', onlyCommand('./doctor')),
  buildCli('server/cli/status-main.ts', 'dist/status.js'),
  buildCli('server/cli/hook-main.ts', 'dist/hook.js', sharedBuiltins),
  build({
    ...shared,
    entryPoints: ['server/agents/mcp/sdk-server.ts'],
    outfile: 'dist/mcp.js',
    plugins: [withoutMcpExtras],
  }),
]).catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
