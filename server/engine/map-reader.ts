import type { Checkout } from '../drift/model';
import type { Disk } from '../host/disk';
import type { Machine } from '../host/machine';
import { Memo } from '../host/memo';
import { CONFIG_FILE, loadConfigParser, type ConfigParser } from '../map/config/config-file';
import { chooseCandidates, mayBeShell, scanShell, type ShellScan } from '../map/discover';
import type { DeployMap } from '../map/model';
import { readMap } from '../map/read-map';
import { TrackedFiles } from '../map/tracked-files';
import type { RepoView } from '../map/view';
import { mapInSlices, unique } from '../text/collections';
import { isWithin } from '../text/paths';
import { CommittedText, isCommitted, isHostSetting } from './committed-text';
import { joinMaps } from './joint-map';
import { readShellFile, textWorthScanning } from './shell-files';

export interface Maps {
  /** `map` as it was read, where a caller has put HEAD's in its place. */
  workingMap: DeployMap;
  /** From the working tree and the editor, with HEAD's lock targets added: no uncommitted edit can drop one. */
  map: DeployMap;
  /** From HEAD. */
  committedMap: DeployMap;
  /** The files that `map` was read from and that differ from HEAD. */
  uncommitted: readonly string[];
}

export class MapReader {
  private readonly shellSources: Memo<string[]>;
  private readonly working: Memo<{ map: DeployMap; inputs: string[] }>;
  private readonly head: Memo<{ text: CommittedText; files: TrackedFiles; map: Memo<DeployMap> }>;
  private readonly joint: Memo<DeployMap>;
  private parseConfig: ConfigParser | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly disk: Disk,
  ) {
    this.shellSources = new Memo(disk);
    this.working = new Memo(disk);
    this.head = new Memo(disk);
    this.joint = new Memo(disk);
  }

  async read(checkout: Checkout): Promise<Maps> {
    const { disk, machine } = this;
    const { repo, tree, tracked } = checkout;
    const configFile = `${repo.root}/${CONFIG_FILE}`;
    if (
      tree.has(CONFIG_FILE) ||
      disk.stat(configFile).kind !== 'absent' ||
      disk.unsavedText(configFile) !== undefined
    ) {
      this.parseConfig ??= await loadConfigParser((await import('../rules')).RULE_IDS);
    }

    const sources = this.shellSources.get([tracked], () => tracked.all.filter(mayBeShell));
    const scans = new Map<string, ShellScan>();
    const changed: string[] = [];
    await mapInSlices(sources, (source) => {
      const { id, scan } = readShellFile(checkout, source);
      if (scan.isLockHelper || scan.definesRegister || scan.registerLines > 0) scans.set(source, scan);
      if (id !== tree.get(source)?.id && tree.get(source)?.kind !== 'link') changed.push(source);
    });

    const view: RepoView = { root: repo.root, files: tracked, machine, disk, text: (file) => disk.text(file) };
    const candidates = chooseCandidates(scans);
    const { map, inputs } = this.working.get([tracked, JSON.stringify(candidates), this.parseConfig], () => {
      const read: string[] = [];
      const text: RepoView['text'] = (file) => (read.push(disk.physical(file)), disk.text(file));
      const made = readMap({ ...view, text }, candidates, this.parseConfig);
      const inRepo = read.filter((file) => isWithin(repo.root, file)).map((file) => file.slice(repo.root.length + 1));
      return { map: made, inputs: inRepo.filter((source) => !isHostSetting(checkout, source)) };
    });
    const uncommitted = unique(inputs).filter((source) => !isCommitted(checkout, source));
    if (uncommitted.length + changed.length === 0 && tracked.all.length === tree.size) {
      return { map, workingMap: map, committedMap: map, uncommitted };
    }

    const committedMap = await this.readCommitted(checkout, view, scans, changed);
    const joint = this.joint.get([map, committedMap], () => joinMaps(committedMap, map, repo.root, disk));
    return { map: joint, workingMap: joint, committedMap, uncommitted };
  }

  private async readCommitted(
    checkout: Checkout,
    workingView: RepoView,
    workingScans: ReadonlyMap<string, ShellScan>,
    changed: readonly string[],
  ): Promise<DeployMap> {
    const { tree } = checkout;
    const head = this.head.get([tree], () => ({
      text: new CommittedText(checkout),
      files: new TrackedFiles(tree.keys()),
      map: new Memo(this.disk),
    }));
    for (const source of changed) head.text.blob(source);
    await head.text.fetchLacking();
    const scans = new Map(workingScans);
    for (const source of changed) scans.set(source, scanShell(source, textWorthScanning(head.text.blob(source))));

    const view: RepoView = { ...workingView, files: head.files, text: (file) => head.text.text(file) };
    const candidates = chooseCandidates(scans);
    for (;;) {
      const map = head.map.get([JSON.stringify(candidates), this.parseConfig], () =>
        readMap(view, candidates, this.parseConfig),
      );
      if (!(await head.text.fetchLacking())) return map;
      head.map = new Memo(this.disk);
    }
  }
}
