"""Budget, profile and farm files that between them use every key, and ways to get them wrong."""

WHOLE = {
    "budget": """\
title: Skyforge
package: com.example.skyforge
target_fps: 60
budgets:
  cycles_per_pixel: auto
  bandwidth: 5 GB/s
  bandwidth.p95: 6 GB/s
  overdraw: {max: 2.5, warn: 2.0}
  visible_rate: {min: 40%}
  bytes_per_frame: watch
  power: {max: 4 W, optional: true}
  texture_share: 60 %
setup: [mkdir -p /sdcard/skyforge, {push: ., to: /sdcard/data}, {command: sync}]
devices:
  low: {target_fps: 30, resolution: 1600x720}
scenes:
  forest:
    launch: {scenario: 2}
    ready: {logcat: forest loaded, timeout: 2 min}
    warmup: 10 s
    duration: 30 s
    repeat: 3
    budgets: {overdraw: 3.0, power: off}
  森林:
    launch: {activity: .Main, extras: {level: 2, night: true, map: a}}
    call_stacks: true
    resolution: {width: 1280, height: 720}
    devices:
      oppo-r15: {budgets: {fps: 25}, ready: off}
  shop: {launch: {link: "sky://shop"}, ready: shop open}
  boss: {launch: {command: am start boss}, devices: {low: off, oppo-r15: on}}
  menu:
metrics:
  heap: {counter: Heap MB, summary: max, unit: MB}
  texture_share: {formula: 100 * texture_bandwidth / read_bandwidth, unit: "%", worse: higher}
  spare: {formula: 100 - gpu_load, meaning: Idle time., advice: Draw less.}
  twice: 2 * overdraw
repo_url: https://git.example.com/studio/skyforge
pull_requests: {fail_on: new}
regressions: {min_change: 5%, metrics: {fps: {min_change: 2%}}, fallback_branch: develop}
accept:
  - {scene: forest, metric: overdraw, up_to: 2.9, until: 2127-03-01, reason: New foliage}
  - {device: [oppo-*, galaxy-s10], metric: "*bandwidth", up_to: +15%}
quarantine:
  - {device: galaxy-s10, until: 2127-02-01, reason: Swollen battery}
  - {serial: 12345}
  - {scene: boss}
""",
    "profile": """\
model: OPPO R15
tier: low
source: a data sheet
match: {model: PACM00, serial: [a1, 1234]}
gpu: {name: Mali-G72, cores: 3, mhz: 850, bus_bits: 128, l2_slices: 1, pixels_per_task: 1024}
display: {width: 2280, height: 1080}
memory: {type: LPDDR4X, width_bits: 16, channels: 2, mhz: 2133}
cpu:
  - {name: Cortex-A53, cores: 4, mhz: 2000}
  - {name: Cortex-A73, cores: 4, mhz: 2 GHz}
battery:
  mah: 3450
  volts: 3.85
  current_unit: mA
  current_sign: -1
  min_charge: 30%
  suspend_charging: echo 1 > /sys/class/power_supply/battery/input_suspend
  resume_charging: echo 0 > /sys/class/power_supply/battery/input_suspend
recorder: gatord
fixed_performance: false
brightness: 100
cool_down: {below: 35 °C, wait: 3 min}
""",
    "adb": "type: adb\nwait: 10 min\nmax_phones: 4\nadb_port: 5038\n",
    "stf": """\
type: stf
url: https://stf.example.com
token_env: STF_TOKEN
adb_key: ~/.android/adbkey.pub
ca_file: ca.pem
idle_timeout: 5 min
connect_timeout: 30 s
request_timeout: 30 s
""",
    "aws": """\
type: aws
project_arn: arn:aws:devicefarm:us-west-2:123456789012:project:0
region: us-west-2
endpoint: https://farm.example.com
job_timeout: 30 min
""",
}

SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}

BUDGET = "title: T\nbudgets: {fps: 30}\n"
LIMITS = "title: T\nbudgets:\n  "
PHONE = "gpu: {name: Adreno 660, mhz: 840}\ndisplay: 2400x1080\n"
GPU = "display: 2280x1080\ngpu: "
STF = "type: stf\nurl: https://stf.example.com\n"

# Each fault is a kind of file, its text with a ^ where the message must point, and the cause.
# A schema can see these:
SHAPE_FAULTS = [
    ("budget", BUDGET + "repo_url: ^javascript:alert(1)", "starts with https://"),
    ("budget", BUDGET + "repo_url: ^git@example.com:studio/game.git", "starts with https://"),
    ("budget", BUDGET + "repo_url: ^https://ci:token@example.com/game", "a user or password"),
    ("budget", BUDGET + "repo_url: ^https://example.com/game?token=1", "no space, ? or #"),
    ("budget", BUDGET + "pull_requests: {fail_on: ^old}", "expected all or new"),
    ("budget", BUDGET + "regressions: {metrics: {fps: ^2%}}", "the keys here are min_change"),
    ("budget", BUDGET + "devices: {low: ^of}", "expected off, on"),
    ("budget", BUDGET + "^budgest: {}", "unknown key 'budgest' (did you mean 'budgets'?)"),
    ("budget", BUDGET + "scenes:\n  a: {^warm_up: 1 s}", "did you mean 'warmup'?"),
    ("budget", BUDGET + "scenes:\n  a: {^overdraw: 2}", "belongs under 'budgets'"),
    (
        "budget",
        BUDGET + "devices:\n  low: {^zzz: 1}",
        "the keys here are package, layer, target_fps",
    ),
    ("budget", BUDGET + "^scenes: [a, b]", "no dashes"),
    ("budget", BUDGET + "scenes: {a: ^3}", "expected the scene's settings"),
    ("budget", BUDGET + "repeat: ^1.5", "not a whole number"),
    ("budget", BUDGET + "repeat: ^0", "not between 1 and 100"),
    ("budget", BUDGET + "target_fps: ^0", "not between"),
    ("budget", BUDGET + "call_stacks: ^flase", "expected true or false"),
    ("budget", BUDGET + "resolution: ^720p", "such as 1600x720"),
    ("budget", BUDGET + "launch: ^game", "expected launcher"),
    ("budget", BUDGET + "^package:", "no value given"),
    ("budget", BUDGET + "metrics: {a: {formula: fps, worse: ^up}}", "expected higher or lower"),
    ("budget", BUDGET + "metrics: {^a: {unit: ms}}", "needs 'formula' or 'counter'"),
    ("budget", BUDGET + "metrics: {^a: {formula: fps, counter: b}}", "but not both"),
    ("budget", BUDGET + "metrics: {a: {counter: b, summary: ^total}}", "last or sum"),
    ("budget", BUDGET + "accept: [^{metric: fps}]", "'up_to' is missing"),
    ("budget", BUDGET + "accept: [{up_to: +5%, reason: a, ^b}]", "a comma ends the value"),
    ("budget", BUDGET + "accept: [{up_to: +5%, ^scene: []}]", "the list is empty"),
    ("budget", LIMITS + "overdraw: {^maximum: 3}", "did you mean 'max'?"),
    ("budget", LIMITS + "overdraw: {^max:3}", "put a space after the colon"),
    ("budget", LIMITS + "overdraw: {max: 1,^000}", "a comma ends the value"),
    ("budget", LIMITS + "overdraw: ^wacth", "did you mean 'watch'?"),
    ("budget", LIMITS + "overdraw: ^nan", "not a finite number"),
    ("budget", LIMITS + "^overdraw: [1, 2]", "expected 'key: value' entries"),
    ("profile", "^model: X\ntier: low", "'gpu' is missing"),
    ("profile", "display: 2x1\n^gpu: {name: Mali-G72 MP3}", "'mhz' is missing"),
    ("profile", GPU + "{name: Mali-G72 MP3, mhz: ^850000000}", "not between 50 MHz and 10 GHz"),
    ("profile", GPU + "{name: Mali-G72 MP3, mhz: 850, bus_bits: ^16}", "not between 32"),
    ("profile", PHONE + "cpu: [^{name: A53, mhz: 2000}]", "'cores' is missing"),
    ("profile", PHONE + "battery: {current_unit: ^amps}", "expected uA, µA, mA or A"),
    ("farm", "type: ^firebase", "expected adb, stf or aws, not 'firebase'"),
    ("farm", "^wait: 1 min", "'type' is missing"),
    ("farm", "^type: stf", "'url' is missing"),
    ("farm", "^type: aws", "'project_arn' is missing"),
    ("farm", "type: adb\n^url: https://a", "does not apply to a farm of type adb"),
    ("farm", "type: adb\nwait: ^10", "write 10 s or 10 min"),
    ("farm", STF + "^token: hunter2", "did you mean 'token_env'?"),
]

# Only lint can see these:
MEANING_FAULTS = [
    ("budget", BUDGET + "regressions: {metrics: {^overdrw: {min_change: 2%}}}", "'overdraw'?"),
    ("budget", BUDGET + "accept: {up_to: +9%, since: 2027-02-02, until: ^2027-02-01}", "never"),
    ("budget", "^budgets: {fps: 30}", "'title' is missing"),
    ("budget", "^title: T\nbudgets: {fps: off}", "there is no budget"),
    (None, BUDGET + "^title: U", "duplicate key 'title' (first on line 1)"),
    ("budget", LIMITS + "^overdrw: 2", "did you mean 'overdraw'?"),
    ("budget", LIMITS + "^bandwidth.p91: 5 GB/s", "p95"),
    ("budget", LIMITS + "^overdraw:", "no value given"),
    ("budget", LIMITS + "bandwidth: ^5 ms", "'5 ms' is a time, but a bandwidth is needed"),
    ("budget", LIMITS + "bandwidth: {max: ^5 Gb/s}", "stands for bits"),
    ("budget", LIMITS + "cycles_per_pixel: ^5/frame", "unknown unit '/frame'"),
    ("budget", LIMITS + "bandwidth: ^5", "the unit of '5' is in doubt"),
    ("budget", LIMITS + "primitives_per_frame: ^1,234", "ambiguous"),
    ("budget", "title: T\nbudgets: {overdraw: 2,^5}", "a comma ends the value"),
    ("budget", LIMITS + "overdraw: ^.inf", "not a finite number"),
    ("budget", LIMITS + "overdraw: ^1e999", "not a finite number"),
    ("budget", LIMITS + "overdraw: ^-1", "cannot be negative"),
    ("budget", LIMITS + "overdraw: ^auto", "has no automatic limit"),
    ("budget", LIMITS + "^overdraw: {min: 3, max: 2}", "nothing could pass"),
    ("budget", LIMITS + "overdraw: {max: 2, warn: ^3}", "could never warn"),
    ("budget", LIMITS + "fps: {min: 30, warn: ^25}", "could never warn"),
    ("budget", BUDGET + "scenes: {a: {devices: {b: {budgets: {^fsp: 1}}}}}", "mean 'fps'?"),
    ("budget", BUDGET + "scenes: {a: ^off}", "has such a scene"),
    ("budget", BUDGET + "ready:\n  logcat: ^level #2", "starts a comment"),
    ("budget", BUDGET + "^launch: {scenario: 1, link: a}", "not both"),
    ("budget", BUDGET + "^launch: {command: a, activity: b}", "stands alone"),
    ("budget", BUDGET + "setup: [^{push: a}]", "{push: FILE, to: PATH}"),
    ("budget", BUDGET + "extends: ^nowhere.yaml", "there is no file"),
    ("budget", BUDGET + "extends: ^./file.yaml", "a cycle"),
    ("budget", BUDGET + "regressions: {min_change: ^0.05}", "in doubt"),
    ("budget", BUDGET + "metrics: {a: fps, b: {formula: ^2 * ovedraw}}", "overdraw"),
    ("budget", BUDGET + "metrics: {a: {formula: fps, summary: ^max}}", "with a 'counter'"),
    ("budget", BUDGET + "metrics: {a: ^a + 1}", "a cycle: a -> a"),
    ("budget", BUDGET + "metrics: {^fps: overdraw}", "is a built-in metric"),
    ("budget", BUDGET + "metrics: {^my-metric: fps}", "cannot name a metric"),
    ("budget", BUDGET + "metrics: {a: {formula: bandwidth, unit: ^GB/s}}", 'write "B/s"'),
    ("budget", BUDGET + "accept: [{metric: [fps, ^overdrw], up_to: +5%}]", "mean 'overdraw'?"),
    ("budget", BUDGET + "accept: [{metric: overdraw, up_to: ^15%}]", "written as +15%"),
    ("budget", BUDGET + "accept: [{metric: '*_bandwidth', up_to: ^3 ms}]", "is a time"),
    ("budget", BUDGET + "accept: [{scene: a, up_to: ^3}]", "needs a 'metric'"),
    ("budget", BUDGET + "quarantine: [^{reason: all}]", "needs a 'device', 'scene' or 'serial'"),
    ("budget", BUDGET + "quarantine: [^{serial: a, scene: b}]", "never leased"),
    ("budget", BUDGET + "quarantine: [{device: a, until: ^03/04/2026}]", "03/04/2026"),
    ("profile", GPU + "{name: ^Mali-G73, cores: 3, mhz: 850}", "Mali-G7"),
    ("profile", GPU + "{name: ^Mali-400, cores: 2, mhz: 500}", "Utgard"),
    ("profile", "display: 2x1\n^gpu: {name: Mali-G72, mhz: 850}", "'cores' is missing"),
    ("profile", GPU + "{name: Mali-G72 MP3, cores: ^4, mhz: 850}", "does not agree"),
    ("profile", PHONE + "^memory: {width_bits: 16, mhz: 2133, mts: 4266}", "not both"),
    ("profile", PHONE + "^memory: {mhz: 2133}", "needs both 'width_bits'"),
    ("profile", PHONE + "^battery: {suspend_charging: a}", "go together"),
    ("profile", PHONE + "farm: ^file.yaml", "where a farm file is needed"),
    ("farm", "type: stf\nurl: ^stf.example.com", "starts with https://"),
    ("farm", "type: stf\nurl: ^https://me:hunter2@stf.example.com", "holds a user or password"),
    ("farm", "type: stf\nurl: ^https://stf.example.com/?token=hunter2", "no space, ? or #"),
    ("farm", "type: stf\nurl: ^https:///", "needs a host"),
    ("farm", STF + "token_env: ^hunter2-secret", "never the token itself"),
    ("farm", STF + "token_env: ^" + "a1" * 32, "never the token itself"),
    ("farm", "type: aws\nproject_arn: ^skyforge", "expected an ARN"),
    ("farm", "type: aws\nproject_arn: arn:a\nregion: ^example.com/", "a region's name"),
    (None, "^", "the file is empty"),
    (None, "^titel: T", "did you mean 'title'?"),
    (None, "^- a", "not a budget file"),
]


def kind_of(name: str) -> str:
    """The kind of one of the WHOLE files."""
    return name if name in ("budget", "profile") else "farm"
