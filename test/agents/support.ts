import { spawnSync } from 'node:child_process';
import { CLI, sampleHost, type Scenario } from '../support/scenario';

export const PLUGIN = '~/.hermes/plugins/guard';
export const SKILL = '~/.agent/skills/ops/triage';

/** The sample host, with a plugin, whose copies have no header, and a skill. Driftlock has seen it once. */
export function agentHost(): Scenario {
  const host = sampleHost();
  for (const name of ['__init__.py', 'plugin.yaml'])
    host.write(`${PLUGIN}/${name}`, host.read(`plugins/guard/${name}`));
  for (const directory of ['skills/ops/triage', SKILL]) {
    host.write(`${directory}/SKILL.md`, '# Triage\n');
    host.write(`${directory}/notes/steps.md`, '1. Look\n');
  }
  host.commit();
  host.cli('status');
  return host;
}

export function runHook(host: Scenario, input: string | Buffer | object, args = ['hook']) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: host.home,
    env: host.env,
    input: typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input),
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

export function callOf(host: Scenario, tool_name: string, tool_input: object, cwd = host.home): object {
  return { hook_event_name: 'PreToolUse', session_id: 's', cwd, tool_name, tool_input };
}

/** `deny`, `ask`, `block`, or `nothing` for no output at all. */
export function answerTo(host: Scenario, input: string | object, args?: string[]): string {
  const { status, stdout, stderr } = runHook(host, input, args);
  if (status !== 0 || stderr !== '') return `exit ${status}: ${stderr}`;
  if (stdout === '') return 'nothing';
  const reply = JSON.parse(stdout) as { action?: string; hookSpecificOutput?: { permissionDecision: string } };
  return reply.action ?? reply.hookSpecificOutput?.permissionDecision ?? stdout;
}
