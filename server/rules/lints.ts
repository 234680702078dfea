import type { Lint } from './lint';
import { destructive } from './script/destructive';
import { dirtyInstall } from './script/dirty-install';
import { hiddenText } from './script/hidden-text';
import { localOutsideFunction } from './script/local-outside-function';
import { metadataUrl } from './script/metadata-url';
import { noRelock } from './script/no-relock';
import { remoteExec } from './script/remote-exec';
import { secret } from './script/secret';
import { sensitiveWrite } from './script/sensitive-write';
import { sudoChattr } from './script/sudo-chattr';
import { sudoEnv } from './script/sudo-env';
import { sudoHome } from './script/sudo-home';
import { sudoersWrite } from './script/sudoers-write';
import { unsafePython } from './script/unsafe-python';
import { broad } from './sudoers/broad';
import { split } from './sudoers/split';
import { writableTarget } from './sudoers/writable-target';

export const LINTS: readonly Lint[] = [
  sudoersWrite,
  sudoChattr,
  sudoEnv,
  sudoHome,
  localOutsideFunction,
  dirtyInstall,
  noRelock,
  destructive,
  remoteExec,
  hiddenText,
  metadataUrl,
  sensitiveWrite,
  secret,
  unsafePython,
  broad,
  writableTarget,
  split,
];
