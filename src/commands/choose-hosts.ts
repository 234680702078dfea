import { window } from 'vscode';
import type { ViewClient } from '../view/view-client';
import { FLEET_STATUS } from './catalog';

/** The arguments of `fleet status`, unless the user cancels. It needs none where driftlock.json names the hosts. */
export async function askHosts(client: ViewClient, root: string): Promise<string[] | undefined> {
  if (await client.ask('driftlock/hasFleet', { root })) return [];
  const answer = await window.showInputBox({
    title: `Driftlock: ${FLEET_STATUS.title}`,
    prompt: 'The hosts to ask over SSH. List them under "fleet" in driftlock.json, and this is not asked again.',
    placeHolder: 'web1 ops@db1:2222',
    ignoreFocusOut: true,
    // The CLI judges each address. This keeps out what a task would expand.
    validateInput: (text) => (/[^\w.@:[\]\s,-]/.test(text) ? 'Each host is [USER@]HOST[:PORT].' : undefined),
  });
  const hosts = answer?.split(/[\s,]+/).filter(Boolean) ?? [];
  return hosts.length > 0 ? ['--', ...hosts] : undefined;
}
