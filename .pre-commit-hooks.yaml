- id: driftlock-gate
  name: Driftlock gate
  description: Checks that the locked copies on this host match HEAD.
  entry: driftlock gate
  language: node
  pass_filenames: false
  always_run: true
- id: driftlock-doctor
  name: Driftlock doctor
  description: Checks the map, the scripts and sudoers files. It needs no deployed host.
  entry: driftlock doctor
  args: [--only, 'map,script,sudoers', --fail-on, error]
  language: node
  pass_filenames: false
  always_run: true
