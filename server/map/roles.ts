import type { Machine } from '../host/machine';
import type { Config } from './config/schema';

/** A role that names hosts and users needs both to match. One that names neither belongs to nobody. */
export function rolesOf({ roles = {} }: Config, { hostname, user }: Machine): string[] {
  const names = [hostname, hostname.replace(/\..*/, '')].map((name) => name.toLowerCase());
  return Object.entries(roles)
    .filter(([, { hosts, users }]) => hosts ?? users)
    .filter(([, { hosts }]) => hosts?.some((host) => names.includes(host.trim().toLowerCase())) ?? true)
    .filter(([, { users }]) => users?.some((name) => name.trim() === user) ?? true)
    .map(([role]) => role);
}
