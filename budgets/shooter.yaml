# A competitive shooter. Players feel every late frame, so the limits fall on the worst frames and
# on the main thread, and fast phones must hold 90 fps.
title: Breach Point
package: com.example.breachpoint
target_fps: 60
hitch: 50 ms

budgets:
  fps: auto
  frame_time.p99: auto
  janks_per_minute: 2
  missed_frame_rate: 1%
  hitches_per_minute: 0
  gpu_load: {max: 80%, warn: 70%}
  gpu_load.p95: 95%
  cycles_per_frame: auto
  cycles_per_screen_pixel: auto
  bandwidth: auto
  bytes_per_frame: auto
  primitives_per_frame: 400 k
  overdraw: {max: 2.0, warn: 1.7} # Mali only
  overdraw_per_screen_pixel: 4
  busiest_thread_load: {max: 80%, optional: true}
  throttled_share: {max: 0%, optional: true}
  memory_rss: {max: 2 GB, optional: true}

  # From the engine's counters; ci/engines has snippets that write them.
  gpu_time.p90: {max: 13 ms, optional: true}
  draw_calls: {max: 400, optional: true}

devices:
  low: {resolution: 1280x576, budgets: {primitives_per_frame: 150 k}}
  high: {target_fps: 90}

launch: {activity: .BenchmarkActivity, extras: {map: harbour, bots: 0}}
ready: {logcat: match started}
repeat: 3

scenes:
  empty-map:
  firefight:
    launch: {activity: .BenchmarkActivity, extras: {map: harbour, bots: 15}}
    duration: 1 min
    call_stacks: true
  smoke:
    launch: {activity: .BenchmarkActivity, extras: {map: harbour, bots: 4, smoke: true}}
    budgets: {overdraw: 3.5, overdraw_per_screen_pixel: 6}
  # A soak test, for a nightly run:
  #
  # long-match:
  #   soak: true
  #   duration: 30 min
  #   repeat: 1
  #   devices: {low: off}
  #   budgets:
  #     fps: {min: 55, from: 25 min}
  #     time_to_throttle: 15 min
  #     throttled_share: off

pull_requests: {fail_on: new}
regressions:
  min_change: 3%
  fallback_branch: develop
  metrics:
    fps: {min_change: 2%}
    janks_per_minute: {min_change: 25%} # a small count, so one more is a large share
