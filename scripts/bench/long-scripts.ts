/** Eight lines of the kind that deploy scripts are made of. */
export function shellStep(index: number): string {
  return `step_${index}() {
  local from="$ROOT/jobs/${index}" to="\${DEST:-$HOME/.agent}/jobs/${index}"
  [[ -d "$from" ]] || { log "no $from"; return 1; }
  rm -rf "$to.old" && mkdir -p "$(dirname "$to")"
  for name in run.sh check.py; do install -m 755 "$from/$name" "$to/$name"; done
  git -C "$ROOT" log -1 --format=%H -- "$from" | tee "$to/commit" >/dev/null
}
step_${index} || log "step ${index} failed"
`;
}

function pythonStep(index: number): string {
  return `def step_${index}(db, name):
    target = os.path.join(ROOT, "jobs", f"${index}-{name}")
    if not os.path.exists(target):
        subprocess.run(["git", "-C", ROOT, "checkout", "--", target], check=True)
    with open(target) as stream:
        rows = [line.strip() for line in stream]
    return db.execute("SELECT state FROM jobs WHERE name = ?", (name,)).fetchall(), rows

`;
}

const STEPS = 250;

export interface LongScript {
  language: string;
  file: string;
  text: string;
  /** A line that a rule flags. */
  fault: string;
  /** The start of the first line of the body of the function in the middle, with its indentation. */
  middle: string;
}

function scriptOf(head: string, step: (index: number) => string): string {
  return head + Array.from({ length: STEPS }, (_, index) => step(index)).join('');
}

export const LONG_SCRIPTS: readonly LongScript[] = [
  {
    language: 'shell',
    file: 'ops/long.sh',
    text: scriptOf('log() { echo "$*" >&2; }\n', shellStep),
    fault: 'chmod 777 "$to"',
    middle: `  local from="$ROOT/jobs/${STEPS / 2}"`,
  },
  {
    language: 'Python',
    file: 'ops/long.py',
    text: scriptOf('import os, pickle, subprocess\n', pythonStep),
    fault: 'pickle.loads(blob)',
    middle: `    target = os.path.join(ROOT, "jobs", f"${STEPS / 2}-`,
  },
];
