const HOME_DIRECTORY = /^(\$\{((REAL|USER|TARGET|OWNER|ACCOUNT)_)?HOME\}|\/root|\/(home|Users)\/[^/]+)(?=\/|$)/;

/** The rest of a path that is in someone's home: empty for the home itself, else starting with a slash. */
export function belowHome(path: string): string | undefined {
  const home = HOME_DIRECTORY.exec(path)?.[0];
  return home === undefined ? undefined : path.slice(home.length);
}
