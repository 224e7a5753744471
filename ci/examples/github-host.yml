# Gates each pull request with no phone. It runs the game's Linux build on Mesa's software drivers,
# checks the budgets, and compares each render pass with the target branch's build.
name: GPU budget on the host

on: pull_request

permissions:
  contents: read
  # For the comment below.
  # pull-requests: write

concurrency:
  group: gfxbudget-host-${{ github.ref }}
  cancel-in-progress: true

jobs:
  host-gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      # Build or download two Linux builds here: this pull request's into build/linux, and that of
      # github.event.pull_request.base.sha into build/linux-base. An artifact loses its
      # permissions, so chmod +x a game that you download.

      # The action comes from your copy of gfxbudget's repository. Pin it to a tag.
      - id: gate
        uses: your-org/gfxbudget/ci@main
        with:
          budget: skyforge.yaml
          devices: host
          build: build/linux
          # Without this, only the budgets are checked.
          baseline-build: build/linux-base
          target-branch: ${{ github.base_ref }}
          # Keeps the summary in one comment on the pull request.
          # comment: true

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gfxbudget-host-report
          path: gfxbudget-out
