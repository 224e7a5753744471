# Captures every scene in shards each night, judges them together, records the run and publishes
# the trend report. The history lives on a branch, because caches and artifacts expire.
name: GPU budget nightly

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One night at a time writes the history.
concurrency:
  group: gfxbudget-nightly

jobs:
  build:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4

      # Build or download build/game.apk here. Every shard must measure the same file.

      - uses: actions/upload-artifact@v4
        with:
          name: game
          path: build/game.apk
          if-no-files-found: error

  capture:
    needs: build
    # A runner with phones attached, or one that can reach your device farm.
    runs-on: [self-hosted, linux]
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: game
          path: build

      # The action comes from your copy of gfxbudget's repository. Pin it to a tag.
      - uses: your-org/gfxbudget/ci@main
        with:
          budget: skyforge.yaml
          devices: devices
          apk: build/game.apk
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          history-branch: gfxbudget-history
          # Or, in place of the branch, a server that many jobs share:
          # history: postgresql://gfxbudget@db.example.com/gfxbudget
          # The next job gives the verdict.
          fail: false
          # farm: farm.yaml
        # env:
        #   STF_TOKEN: ${{ secrets.STF_TOKEN }}
        #   PGPASSWORD: ${{ secrets.GFXBUDGET_HISTORY_PASSWORD }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: gfxbudget-out
          retention-days: 7

  judge:
    needs: capture
    # Also after a shard failed: a missing shard is reported as an error.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    outputs:
      verdict: ${{ steps.gate.outputs.verdict }}
      trend: ${{ steps.gate.outputs.trend }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards

      - id: gate
        uses: your-org/gfxbudget/ci@main
        with:
          budget: skyforge.yaml
          captures: shards/*
          history-branch: gfxbudget-history
          # Or, in place of the branch, a server that many jobs share:
          # history: postgresql://gfxbudget@db.example.com/gfxbudget
          record: true
          trend: gfxbudget-trend
        # env:
        #   PGPASSWORD: ${{ secrets.GFXBUDGET_HISTORY_PASSWORD }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gfxbudget-report
          path: gfxbudget-out
      - if: ${{ !cancelled() && steps.gate.outputs.trend }}
        uses: actions/upload-pages-artifact@v3
        with:
          path: gfxbudget-trend

  # Finds the commit behind the night's largest new regression. To turn it on, set the repository's
  # variable GFXBUDGET_FETCH to a command that puts the APK of $GFXBUDGET_COMMIT into the folder
  # $GFXBUDGET_BUILD_DIR.
  bisect:
    needs: judge
    if: ${{ !cancelled() && needs.judge.outputs.verdict == 'fail' && vars.GFXBUDGET_FETCH }}
    runs-on: [self-hosted, linux]
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          name: gfxbudget-report
          path: gfxbudget-out

      - uses: your-org/gfxbudget/ci@main
        with:
          budget: skyforge.yaml
          devices: devices
          bisect: gfxbudget-out/result.json
          fetch: ${{ vars.GFXBUDGET_FETCH }}
          out: gfxbudget-bisect
          # farm: farm.yaml
        # env:
        #   STF_TOKEN: ${{ secrets.STF_TOKEN }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gfxbudget-bisect
          path: gfxbudget-bisect

  # A Pages site may be public even when its repository is private. If yours would be, delete this
  # job: the trend report is still there as the github-pages artifact.
  publish:
    needs: judge
    if: ${{ !cancelled() && needs.judge.outputs.trend }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
