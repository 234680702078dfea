import { hash } from 'node:crypto';
import { readCache, writeCache } from '../../host/cache-file';
import type { Machine } from '../../host/machine';
import { cacheNameOf } from '../cache-name';
import type { Analysis } from './analyse';

/** Analyses by language and blob, the most recently used last. */
export class AnalysisStore {
  private kept = new Map<string, Analysis>();
  private hasNews = false;

  get(key: string): Analysis | undefined {
    const analysis = this.kept.get(key);
    if (analysis && this.kept.delete(key)) this.kept.set(key, analysis);
    return analysis;
  }

  add(key: string, parts: Analysis): void {
    this.kept.set(key, { ...this.get(key), ...parts });
    this.hasNews = true;
  }

  trimTo(most: number): void {
    for (const key of this.kept.keys()) {
      if (this.kept.size <= most) return;
      this.kept.delete(key);
    }
  }

  /** Adds what an earlier command saved for this repo. Damage that leaves valid JSON fails the digest. */
  restore(machine: Machine, root: string): void {
    const { digest, json } = (readCache(machine, cacheNameOf('analyses', root)) ?? {}) as {
      digest?: unknown;
      json?: unknown;
    };
    if (typeof json !== 'string' || digest !== hash('sha256', json)) return;
    this.kept = new Map([...(JSON.parse(json) as [string, Analysis][]), ...this.kept]);
  }

  save(machine: Machine, root: string): void {
    if (!this.hasNews) return;
    this.hasNews = false;
    // A failure may be this run's alone.
    const json = JSON.stringify([...this.kept].filter(([, { failure }]) => failure === undefined));
    writeCache(machine, cacheNameOf('analyses', root), { digest: hash('sha256', json), json });
  }
}
