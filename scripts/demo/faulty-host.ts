import { Host } from '../../test/support/host';

/** A deployed host with one copy behind, one edited, one missing and one orphan. */
export function faultyHost(): Host {
  const host = new Host().deploySample();
  host.edit('ops/heartbeat.py', (text) => text.replace('paths.STATE)', 'paths.STATE, flush=True)'));
  host.commit('Flush the liveness line');
  host.edit('~/.agent/scripts/disk-check.sh', (text) => text.replace('df -P', 'df -Ph'));
  host.remove('~/.agent/db/schema.sql');
  host.write('~/.agent/scripts/old-backup.sh', '#!/bin/sh\necho "renamed long ago"\n', 0o755);
  return host;
}
