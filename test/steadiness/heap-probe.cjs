// Preloaded into the server. On SIGUSR2 it prints what survives a full collection, with WASM memory and buffers.
process.on('SIGUSR2', () => {
  require('node:v8').setFlagsFromString('--expose-gc');
  require('node:vm').runInNewContext('gc')();
  const { heapUsed, external } = process.memoryUsage();
  process.stderr.write(`live ${heapUsed + external}\n`);
});
