import os from 'node:os';
import path from 'node:path';

const MAX_LENGTH = 300;

export function displayPath(file: string): string {
  const home = os.homedir();
  return file.startsWith(home + path.sep) ? `~${file.slice(home.length)}` : file;
}

/** Markdown that shows `text` as it is, on one line of bounded length. */
export function asMarkdown(text: string): string {
  const short = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  return short
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${(hidden.codePointAt(0) ?? 0).toString(16)}}`)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
