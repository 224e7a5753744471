# A 2D puzzle game. Sessions are long and the phones are cheap, so the limits leave the GPU mostly
# idle. Layers of transparent sprites are the usual cost.
title: Tile Garden
package: com.example.tilegarden
target_fps: 60
pull_requests: {fail_on: new}

budgets:
  fps: auto
  frame_time.p95: auto
  gpu_load: {max: 60%, warn: 50%}
  cycles_per_screen_pixel: auto
  bandwidth: 2 GB/s
  bytes_per_frame: 33 MB
  primitives_per_frame: 20 k
  memory_pss: {max: 700 MB, optional: true}
  startup_time: {max: 2 s, optional: true}
  apk_size: {max: 150 MB, optional: true}
  overdraw: {max: 3.0, warn: 2.5} # Mali only
  overdraw_per_screen_pixel: {max: 4.0, warn: 3.5}
  power: {max: 2 W, optional: true}

warmup: 5 s
duration: 15 s

scenes:
  map:
    launch: launcher
    ready: {logcat: map shown}
  board:
    launch: {link: "tilegarden://level/40"}
    ready: {logcat: board shown}
    # The Linux build shows on each pull request whether the sprites still batch.
    host: {run: [./tilegarden.x86_64, --level, "40"]}
    passes:
      "*": {draw_calls: 50}
  celebration:
    launch: {link: "tilegarden://level/40?win=1"}
    ready: {logcat: confetti started}
    warmup: 0 s
    duration: 5 s
    budgets:
      overdraw: 4.5
      overdraw_per_screen_pixel: 6
