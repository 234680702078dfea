import type { AgentFacts, McpServer } from '../../hermes/model';
import { find, isOff, isOn } from '../../hermes/setting';

export function enabledServers({ servers }: AgentFacts): McpServer[] {
  return servers.filter(
    ({ setting }) => setting.entries && !isOff(find(setting, 'enabled')) && !isOn(find(setting, 'disabled')),
  );
}
