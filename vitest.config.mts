import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,server,test}/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 25 } },
  },
});
