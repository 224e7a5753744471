# The GPU budget of one title. `gfxbudget lint FILE` checks this file, `gfxbudget explain`
# describes the metrics, and `gfxbudget tune` proposes limits once there is some history.
# `gfxbudget schema --help` says how to get completion in an editor.

title: @TITLE@
package: @PACKAGE@
target_fps: 60

budgets:
  # `auto` follows from target_fps and each phone's profile.
  fps: {min: auto, optional: true}   # skipped for a Streamline export, which holds no frames
  missed_frame_rate: {max: 5%, warn: 2%, optional: true}
  hitches_per_minute: {max: 6, warn: 2, optional: true}   # frames over `hitch`, by default 100 ms
  cycles_per_screen_pixel: auto
  bytes_per_frame: auto
  bandwidth: auto
  gpu_load: {max: 90%, warn: 80%}

  # Adreno cannot count the first, which is skipped there. The second includes off-screen passes.
  overdraw: {max: 2.5, warn: 2.0}
  overdraw_per_screen_pixel: {max: 5, warn: 4}

  # No limit, but checked for regressions.
  primitives_per_frame: watch

  # `run` measures these. Without a limit they are checked for regressions, where they are known.
  memory_pss: {optional: true}       # add a limit as in {max: 1.5 GB, optional: true}
  startup_time: {optional: true}
  # load_time: 30 s                  # once the scenes have a `ready` line
  apk_size: {optional: true}

  # Once the game prints lines such as `gfxbudget counter draw_calls 640`:
  # draw_calls: 500
  # gpu_time.p90: 14 ms

# Any other counter of the game's can have a budget too, under a name that it gets here.
# metrics:
#   enemies: {counter: Enemies, summary: max}

# A problem that the target branch has too is a warning, unless the pull request makes it worse.
pull_requests: {fail_on: new}

# The smallest changes that count as regressions. `gfxbudget accept` allows one that is intended.
# regressions: {min_change: 5%, metrics: {fps: {min_change: 2%}}}

# By a profile's tier, or by its name.
devices:
  low: {target_fps: 30}

# Without scenes, `run` starts the game from the launcher and `check` judges any capture.
#
# scenes:
#   forest:
#     launch: {scenario: 1}          # Android's game-loop intent; or activity, link or command
#     ready: {logcat: forest loaded} # so that a loading screen is never measured
#     warmup: 5 s                    # the default
#     duration: 20 s                 # the default
#     repeat: 3                      # judged by the median
#     pull: [/sdcard/game/logs]      # the engine's own logs, to measure with the recording
#     budgets: {overdraw: 3.0}
#     host:                          # to measure the Linux build too, with no phone
#       run: [./game.x86_64, --scene, forest]
#     passes:                        # limits for single render passes, on the host
#       "*depth": {draw_calls: 200}
#   siege:
#     soak: true                     # heat is what it tests, so a throttled miss fails
#     duration: 30 min
#     devices: {low: off}            # not run on this tier
#     budgets:
#       fps: {min: 50, from: 25 min}
#       time_to_throttle: 10 min
