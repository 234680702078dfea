import { execFileSync } from 'node:child_process';
import type { Host } from '../../test/support/host';
import { benchHost, CLI, jobName } from './hosts';
import { ratio, type Benchmark, type Contender } from './measure';

const COPY = `~/.agent/scripts/${jobName(399)}`;

/** From outside the repo and with no `-C`. A wrong answer ends the run. */
function hookCall(host: Host, tool_name: string, tool_input: object, isDenied: boolean): Contender {
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: host.home, tool_name, tool_input });
  return {
    run() {
      const reply = execFileSync(process.execPath, [CLI, 'hook'], { cwd: host.home, env: host.env, input }).toString();
      if (isDenied ? !reply.includes('"deny"') : reply !== '') throw new Error(`${input} got "${reply}"`);
    },
  };
}

function commitJob(host: Host): void {
  host.append(`jobs/${jobName(399)}`, '# changed\n');
  host.commit();
}

export const hookBenchmarks: Record<string, Benchmark> = {
  *hook() {
    const host = benchHost(400);
    const write = (file: string, isDenied: boolean): Contender =>
      hookCall(host, 'Write', { file_path: host.path(file), content: 'print(1)\n' }, isDenied);
    const shell = (command: string, isDenied: boolean): Contender => hookCall(host, 'Bash', { command }, isDenied);
    const calls = {
      'a file tool, allowed': write(`jobs/${jobName(399)}`, false),
      'a file tool, denied': write(COPY, true),
      'a command that writes nothing': shell('git status --short | head -n 20', false),
      'a command that writes, allowed': shell('cd ~/agent-ops && npm test 2>&1 | tee "$HOME/test.log"', false),
      'a command, denied': shell(`sed -i 's/job/task/' ${COPY}`, true),
    };
    const bareNode = { run: () => host.run(process.execPath, '-e', '0') };
    try {
      for (const [name, call] of Object.entries(calls))
        yield ratio(`\`hook\`, 400 entries, ${name}, against \`node -e 0\``, 31, call, bareNode);
      const afterCommit = { ...calls['a file tool, denied'], prepare: () => commitJob(host) };
      yield ratio('`hook`, 400 entries, the first write after a commit, against `node -e 0`', 9, afterCommit, bareNode);
    } finally {
      host.dispose();
    }
  },
};
