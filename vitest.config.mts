import { defineConfig } from 'vitest/config';

/** They run again under other umasks, with a space in the path of each HOME. */
const SCENARIOS = [
  'server/rules/{drift,header}/*.test.ts',
  'test/{cli,healthy-host}.test.ts',
  'test/deploy/*.test.ts',
  'test/lsp/host-fixes.test.ts',
];

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: 'all', include: ['{src,server,test}/**/*.test.ts'] } },
      ...['002', '077'].map((umask) => ({
        extends: true as const,
        test: {
          name: `umask ${umask}`,
          include: SCENARIOS,
          env: { DRIFTLOCK_TEST_UMASK: umask },
          setupFiles: 'test/support/odd-account.ts',
        },
      })),
    ],
  },
});
