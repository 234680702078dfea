import { createHash } from 'node:crypto';

/** Letters and digits that look random and are the same on every run. */
export function noise(length: number, seed = 'noise'): string {
  const digest = createHash('shake256', { outputLength: length * 2 }).update(seed);
  return digest.digest('base64').replace(/\W/g, '').slice(0, length);
}

/** Built at run time, so that no scanner takes this repo for a leak. */
export const FAKE = {
  github: `ghp_${noise(36)}`,
  anthropic: `sk-ant-api03-${noise(93)}AA`,
  openai: `sk-${noise(20)}${btoa('OpenAI')}${noise(20, 'more')}`,
  openRouter: `sk-or-v1-${createHash('sha256').update('noise').digest('hex')}`,
  awsId: `AKIA${noise(16).toUpperCase()}`,
  slack: `xoxb-${[2, 3].map((power) => 70919 ** power).join('-')}-${noise(24)}`,
  telegram: `${70919 ** 2}:AA${noise(33)}`,
  privateKey: ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`).join(`\nMI${noise(150)}\n`),
};
