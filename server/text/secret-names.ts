/** Whether a variable's name says that its value is a secret. Such a value never becomes part of a path. */
export function looksSecret(name: string): boolean {
  return /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|(^|_)(API_?|PRIVATE_?|ACCESS_?)?KEY$/i.test(name);
}
