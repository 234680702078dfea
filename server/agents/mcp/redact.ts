import { findSecrets } from '../../secrets/find';
import { looksSecret } from '../../text/secret-names';

const HIDDEN = '[hidden]';
const CREDENTIAL_FILE =
  /(^|\/)(\.env(\.[\w-]+)?|[^/]+\.(env|pem|key)|auth\.json|\.?credentials(\.json)?|\.netrc|\.pgpass|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519))$/;
/** A hunk may show a part of a private key without the lines that say what it is. */
const KEY_MATERIAL = /^([-+ ]\s*["']?)[A-Za-z0-9+/]{40,}={0,2}/gm;
const ASSIGNMENT =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,80})(["']?[ \t]{0,8}[:=][ \t]{0,8})("[^"\n]*"|'[^'\n]*'|[^\s"'][^\s,;]*)/g;
/** A reference to a secret, or code that fetches one. */
const NO_LITERAL = /^["']?[$[{=]|^[\w.]+[([]|^(true|false|null|none|""|'')$/i;

export function holdsCredentials(file: string): boolean {
  return CREDENTIAL_FILE.test(file);
}

/** It hides more than the `script/secret` rule reports: a value hidden in error costs little. */
export function withoutSecrets(patch: string): string {
  let text = '';
  let from = 0;
  for (const { span } of findSecrets(patch)) {
    text += patch.slice(from, span.start) + HIDDEN;
    from = span.end;
  }
  return (text + patch.slice(from)).replace(KEY_MATERIAL, `$1${HIDDEN}`).split('\n').map(withoutNamedValues).join('\n');
}

function withoutNamedValues(line: string): string {
  const assignments = new RegExp(ASSIGNMENT);
  const text = line.slice(1);
  for (let match = assignments.exec(text); match; match = assignments.exec(text)) {
    const [, name = '', sign = '', value = ''] = match;
    assignments.lastIndex = match.index + name.length + sign.length;
    // An unquoted value may have spaces, so the rest of the line goes too.
    if (looksSecret(name.replace(/[.-]/g, '_')) && !NO_LITERAL.test(value))
      return line.slice(0, assignments.lastIndex + 1) + HIDDEN;
  }
  return line;
}
