import type { Examined } from '../engine/doctor';
import type { Target } from '../lock/targets';
import { isInTheWayOf } from './locks';
import type { PlannedChange, Refusal } from './plan';

/** `chattr` refuses a link, but follows a linked parent and can't see a hard link. Most helpers don't look either. */
export function wouldLockRepo(
  { facts: { targets, helper }, inspection }: Examined,
  changes: readonly PlannedChange[],
): Target | undefined {
  if (helper?.refusesLinks) return undefined;
  const replaced = changes.map(({ dest, after }) => ({ dest, isLink: after.kind === 'link' }));
  return targets.find(({ path, stat, sharedWith }) => {
    const names = selfAndParents(path).map((name) => inspection.checkout.disk.physical(name));
    const change = replaced.find(({ dest }) => names.includes(dest));
    return change ? change.isLink && change.dest !== names[0] : sharedWith !== undefined && stat.kind !== 'link';
  });
}

/** Why the locks keep these changes from being made. Checked first, so that such a run stops before any change. */
export function lockRefusals(examined: Examined, changes: readonly PlannedChange[]): Refusal[] {
  const { facts, inspection } = examined;
  const { helper, show } = facts;
  const inTheWay = facts.targets.find(({ path, flag }) => {
    const target = inspection.checkout.disk.physical(path);
    return flag.lock === 'locked' && changes.some((change) => isInTheWayOf(target, change));
  });
  if (!inTheWay || !helper) return [];

  const { path: dest } = inTheWay;
  if (helper.distrust !== undefined) {
    return [
      {
        dest,
        message: `${show(dest)} is locked, and ${show(helper.path)} is not run, because ${helper.distrust}.`,
        remedy: 'Install the committed helper; `driftlock helper status` tells how.',
      },
    ];
  }
  const shared = wouldLockRepo(examined, changes);
  if (!shared) return [];
  const message = `${show(dest)} must be unlocked, and locking again would lock the repo through ${show(shared.path)}.`;
  return [{ dest, message, remedy: 'That target must be a copy: `driftlock deploy --builtin` converts it.' }];
}

function selfAndParents(path: string): string[] {
  const parent = path.slice(0, path.lastIndexOf('/'));
  return parent === '' ? [path] : [path, ...selfAndParents(parent)];
}
