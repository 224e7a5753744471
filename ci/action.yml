name: gfxbudget
description: Fails the job when a game asks more of a phone's GPU than its budget allows.

inputs:
  budget:
    description: The title's budget file.
    required: true
  devices:
    description: "To capture: device profiles, folders of them or built-in names such as host, one a line."
  apk:
    description: The APKs to install, one a line. Globs are allowed.
  baseline-apk:
    description: The APKs of a build to compare with on the same phones.
  obb:
    description: The expansion files of the APK, one a line. Globs are allowed.
  baseline-obb:
    description: The expansion files of the baseline APK.
  build:
    description: The folder of the game's Linux build, to run on the host.
  baseline-build:
    description: The folder of a Linux build to compare with on the host.
  farm:
    description: The farm file. By default, the phones attached to the runner.
  shard:
    description: This job's share of the plan, as I/N.
  gatord:
    description: Arm's gatord binary, for Mali phones without a Perfetto producer.
  producer:
    description: A launcher of the GPU's counter producer, for phones before Android 14.
  captures:
    description: "To judge instead of capturing: captures or run folders, one a line. Globs are allowed."
  device:
    description: The profile, or built-in name, of the phone that made the captures.
  fps:
    description: The frame rate of captures that hold no frames.
  scene:
    description: Only this scene.
  symbols:
    description: Debug files or folders of them, one a line, to name hot functions.
  history:
    description: A history file on the runner, or a postgresql:// URL. Give its password as PGPASSWORD in the step's env.
  history-branch:
    description: A branch of the repository that keeps the history, in place of a file.
  target-branch:
    description: The branch that the change is for. By default, the pull request's or the merge queue's.
  record:
    description: Whether to add this run to the history. A pull request never does.
    default: "false"
  trend:
    description: A folder to write the trend report to.
  bisect:
    description: "To find a commit instead of judging: a result.json, whose largest new regression is bisected."
  fetch:
    description: For bisect, a shell command that puts the build of $GFXBUDGET_COMMIT into $GFXBUDGET_BUILD_DIR.
  comment:
    description: "Whether to keep the summary in one comment on the pull request. The job needs pull-requests: write."
    default: "false"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  out:
    description: The folder for the reports.
    default: "gfxbudget-out"
  fail:
    description: Whether exit codes 1 and 3 fail the step.
    default: "true"
  install:
    description: Whether to build gfxbudget and install what the host needs. With false, the gfxbudget on the PATH is used.
    default: "true"

outputs:
  verdict:
    description: pass, fail or error.
    value: ${{ steps.gate.outputs.verdict }}
  exit-code:
    description: 0 passed, 1 over budget or regressed, 2 wrong usage, 3 not measured.
    value: ${{ steps.gate.outputs.exit-code }}
  cause:
    description: "If something was not measured, whose fault that is: game, phone, farm or capture."
    value: ${{ steps.gate.outputs.cause }}
  report:
    description: The path of report.html.
    value: ${{ steps.gate.outputs.report }}
  junit:
    description: The path of junit.xml.
    value: ${{ steps.gate.outputs.junit }}
  result:
    description: The path of result.json.
    value: ${{ steps.gate.outputs.result }}
  summary:
    description: The path of summary.md.
    value: ${{ steps.gate.outputs.summary }}
  trend:
    description: The trend report's folder, if one was written.
    value: ${{ steps.gate.outputs.trend }}

runs:
  using: composite
  steps:
    - name: Build gfxbudget
      if: inputs.install == 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/bootstrap" build
        echo "$GITHUB_ACTION_PATH/../build" >> "$GITHUB_PATH"

    - name: Install the host's display server and drivers
      if: inputs.install == 'true' && (inputs.build != '' || (inputs.bisect != '' && contains(inputs.devices, 'host')))
      shell: bash
      run: '"$GITHUB_ACTION_PATH/bootstrap" host'

    - name: Run gfxbudget
      id: gate
      shell: bash
      env:
        GFXBUDGET_BUDGET: ${{ inputs.budget }}
        GFXBUDGET_DEVICES: ${{ inputs.devices }}
        GFXBUDGET_APK: ${{ inputs.apk }}
        GFXBUDGET_BASELINE_APK: ${{ inputs.baseline-apk }}
        GFXBUDGET_OBB: ${{ inputs.obb }}
        GFXBUDGET_BASELINE_OBB: ${{ inputs.baseline-obb }}
        GFXBUDGET_BUILD: ${{ inputs.build }}
        GFXBUDGET_BASELINE_BUILD: ${{ inputs.baseline-build }}
        GFXBUDGET_FARM: ${{ inputs.farm }}
        GFXBUDGET_SHARD: ${{ inputs.shard }}
        GFXBUDGET_GATORD: ${{ inputs.gatord }}
        GFXBUDGET_PRODUCER: ${{ inputs.producer }}
        GFXBUDGET_CAPTURES: ${{ inputs.captures }}
        GFXBUDGET_DEVICE: ${{ inputs.device }}
        GFXBUDGET_FPS: ${{ inputs.fps }}
        GFXBUDGET_SCENE: ${{ inputs.scene }}
        GFXBUDGET_SYMBOLS: ${{ inputs.symbols }}
        GFXBUDGET_HISTORY: ${{ inputs.history }}
        GFXBUDGET_HISTORY_BRANCH: ${{ inputs.history-branch }}
        GFXBUDGET_TARGET_BRANCH: ${{ inputs.target-branch }}
        GFXBUDGET_RECORD: ${{ inputs.record }}
        GFXBUDGET_TREND: ${{ inputs.trend }}
        GFXBUDGET_BISECT: ${{ inputs.bisect }}
        GFXBUDGET_FETCH: ${{ inputs.fetch }}
        GFXBUDGET_COMMENT: ${{ inputs.comment }}
        GFXBUDGET_OUT: ${{ inputs.out }}
        GFXBUDGET_FAIL: ${{ inputs.fail }}
      run: exec "$GITHUB_ACTION_PATH/gfxbudget-ci"

    # A step of its own, so that neither gfxbudget nor the game has the token in its environment.
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        GFXBUDGET_TOKEN: ${{ inputs.token }}
        GFXBUDGET_SUMMARY: ${{ steps.gate.outputs.summary }}
        GFXBUDGET_COMMENT_KEY: ${{ github.workflow }} ${{ github.job }} ${{ toJSON(matrix) }} ${{ inputs.budget }} ${{ inputs.out }}
      run: exec "$GITHUB_ACTION_PATH/github-comment"
