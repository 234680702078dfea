const STAND_IN =
  /example|sample|dummy|placeholder|change[-_]?(me|it|this)|replace|redacted|(?<![a-z0-9])(your|my|fake|test|here|todo|insert)(?![a-z0-9])|x{5}|\*{3}|\.{3}|…|(.)\3{7}|1234567|abcdefg/i;
const TEMPLATE = /\$[\w{(]|\{\w*\}|\{\{|<[\w -]+>|%\(?\w+[%)]|%s/;
const STOCK_PASSWORD =
  /^(pass(w(or)?d)?|pwd?|secret|token|user(name)?|postgres|mysql|root|admin|guest|bar|x-oauth-basic)$/i;

/** Whether a value only shows where a secret would go. */
export function isPlaceholder(value: string): boolean {
  return STAND_IN.test(value) || TEMPLATE.test(value) || STOCK_PASSWORD.test(value);
}

/** Generated keys switch between letters and digits far more often than names, paths and versions do. */
export function looksRandom(value: string): boolean {
  const runs = value.match(/\d+|[a-z]+|[A-Z][a-z]+|[A-Z]+/g) ?? [];
  const isPathOrName = /^[.~]?\/|\.[a-z]{2,4}$/.test(value) || !/\d/.test(value) || !/[a-z]/i.test(value);
  return !isPathOrName && runs.length >= 6 && runs.join('').length / runs.length < 3.6;
}
