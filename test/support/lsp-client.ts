import { expect, onTestFinished } from 'vitest';
import { LspSession } from './lsp-session';

/** A session that lasts for one test. */
export class LspClient extends LspSession {
  static async start(host, options = {}, folders = [host.repo], launcher = []) {
    const client = new LspClient(host, launcher);
    onTestFinished(() => client.stop());
    await client.initialize(options, folders);
    return client;
  }

  /** Waits until the diagnostics are these rules on these files, and no others. */
  async shows(expected: Record<string, string[]>) {
    const shown = () =>
      Object.fromEntries([...this.diagnostics].map(([uri, list]) => [uri, list.map(({ code }) => code)]));
    const byUri = Object.entries(expected).map(([file, rules]) => [this.uriOf(file), rules]);
    await expect.poll(shown).toEqual(Object.fromEntries(byUri));
  }
}
