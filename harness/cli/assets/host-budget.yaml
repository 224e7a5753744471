# The GPU budget of one title. `gfxbudget lint FILE` checks this file, and `gfxbudget explain`
# describes the metrics. `gfxbudget schema --help` says how to get completion in an editor.

title: @TITLE@

# A problem that the baseline build has too is a warning, unless the pull request makes it worse.
pull_requests: {fail_on: new}

budgets:
  overdraw_per_screen_pixel: {max: 5, warn: 4}

  # No limit, but compared with the baseline build.
  draw_calls: watch
  render_passes: watch
  primitives_per_frame: watch
  # memory_rss: watch                 # no exact count, so it may take more pairs to compare
  attachment_bytes_per_frame: watch   # a model of a tile-based GPU's memory traffic
