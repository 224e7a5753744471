# Gates each pull request on the budgets and, once the nightly workflow has made one, on the
# target branch's history. A pull request reads that history and never changes it.
name: GPU budget

on: pull_request

permissions:
  contents: read
  # For the comment below.
  # pull-requests: write

concurrency:
  group: gfxbudget-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    # A runner with phones attached, or one that can reach your device farm.
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      # Build or download build/game.apk here.

      # The action comes from your copy of gfxbudget's repository. Pin it to a tag.
      - id: gate
        uses: your-org/gfxbudget/ci@main
        with:
          budget: skyforge.yaml
          devices: devices
          apk: build/game.apk
          # Its history shows which problems the pull request only inherits.
          target-branch: ${{ github.base_ref }}
          history-branch: gfxbudget-history
          # Or, in place of the branch, a server that many jobs share:
          # history: postgresql://gfxbudget@db.example.com/gfxbudget
          # Keeps the summary in one comment on the pull request.
          # comment: true
          # farm: farm.yaml
        # env:
        #   STF_TOKEN: ${{ secrets.STF_TOKEN }}
        #   PGPASSWORD: ${{ secrets.GFXBUDGET_HISTORY_PASSWORD }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gfxbudget-report
          path: gfxbudget-out
