# An open-world 3D game. It uses most of the GPU, so the limits guard against heat, memory traffic
# and geometry that is never seen. Slow phones run at 30 fps and a lower resolution.
title: Skyforge
package: com.example.skyforge
target_fps: 60
repo_url: https://git.example.com/studio/skyforge
pull_requests: {fail_on: new}

budgets:
  fps: auto
  missed_frame_rate: {max: 3%, warn: 1%}
  hitches_per_minute: 2
  gpu_load: {max: 90%, warn: 80%}
  cycles_per_screen_pixel: auto
  bandwidth: 5 GB/s
  bandwidth.p95: 6 GB/s
  bytes_per_frame: auto
  overdraw_per_screen_pixel: {max: 5, warn: 4}
  primitives_per_frame: watch
  texture_share: watch
  triangles: {max: 600 k, optional: true}
  power: {max: 4 W, optional: true}
  memory_pss: {max: 1.8 GB, warn: 1.6 GB, optional: true}
  gpu_memory: {max: 700 MB, optional: true}
  load_time: {max: 30 s, optional: true}

  # Mali only
  cycles_per_pixel: auto
  overdraw: {max: 2.5, warn: 2.0}
  visible_rate: {min: 40%}

  # Adreno only
  trivial_reject_rate: {max: 60%}

  # The host only
  attachment_bytes_per_frame: watch

metrics:
  triangles: {counter: triangles, summary: max} # as the snippets in ci/engines write it
  texture_share:
    formula: 100 * texture_bandwidth / read_bandwidth
    unit: "%"
    meaning: The part of all reads from memory that are textures.

devices:
  low: {target_fps: 30, resolution: 1600x720}

setup:
  - mkdir -p /sdcard/skyforge

ready: {timeout: 3 min}
warmup: 10 s
duration: 30 s

scenes:
  village:
    launch: {scenario: 1}
    ready: {logcat: village loaded}
  forest:
    launch: {scenario: 2}
    ready: {logcat: forest loaded}
    repeat: 3
    budgets: {overdraw: 3.0}
    # Pull requests measure this scene in the Linux build, with no phone.
    host:
      run: [./skyforge.x86_64, --scene, forest]
      env: {QUALITY: low}
      skip: 60
      frames: 120
    passes:
      "shadow*": {draw_calls: 200}
      foliage: {overdraw: 2.0}
    devices:
      low: {budgets: {overdraw: 2.5}}
  vista:
    launch: {scenario: 3}
    ready: {logcat: vista loaded}
    budgets: {visible_rate: off}
    devices: {low: off} # slow phones draw no distant terrain
