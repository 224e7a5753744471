"""Logs as captures. The generated ones are small enough to work out by hand."""

import gzip
import json
from pathlib import Path

import pytest
from pytest import approx

from rig import logs, needs
from rig.measuring import checks, metrics, refusal, scenes
from rig.product import gfxbudget

DEVICE = "quest-2"
MIB = 1 << 20
OVR_GPU_TIME = "Time Stamp,average_frame_rate,app_gpu_time_microseconds"


@pytest.fixture
def write(tmp_path: Path):
    def write(text: str | bytes, name: str = "log") -> Path:
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def by_scene(log: Path) -> dict[str, dict]:
    return {scene["scene"]: scene["metrics"] for scene in scenes(log, DEVICE)}


def judged(log: Path, *flags: object, expect: int, keys=(), **counters: object) -> dict[str, dict]:
    """Checks the keys, and a metric for each counter, against a limit that any value meets."""
    own = {name: c if isinstance(c, dict) else {"counter": c} for name, c in counters.items()}
    budgets = {key: {"min": 0} for key in [*own, *keys]}
    return checks(log, DEVICE, budgets, *flags, expect=expect, **({"metrics": own} if own else {}))


def values(found: dict[str, dict]) -> dict[str, float | None]:
    return {name: check.get("value") for name, check in found.items()}


def test_unreal_leaves_out_the_partial_frame(write):
    found = metrics(write(logs.UNREAL), DEVICE)
    expected = {"duration": 0.15, "fps": 20, "frame_time": 50, "frame_time.max": 110}
    expected |= {"janks_per_minute": 400, "gpu_time": 10, "draw_calls": 220}
    assert {name: found[name] for name in expected} == approx(expected)


def test_unreal_stats_are_counters(write):
    counters = {"late": "UI", "twice": "Shadows", "pso": "PSO/Misses"}
    found = judged(write(logs.UNREAL), expect=0, keys=["draw_calls.max"], **counters)
    assert values(found) == {"late": 1, "twice": 3, "pso": 4, "draw_calls.max": 400}


def test_an_unreal_stat_is_off_only_if_it_is_zero_throughout(write):
    log = write("EVENTS,FrameTime,Off,Rare\n" + ",20,0,0\n" * 4 + ",20,0,8\n")
    found = judged(log, expect=3, keys=["off.max"], off="Off", rare="Rare")
    assert values(found) == {"off": None, "off.max": None, "rare": 2}
    assert "'Off' is zero throughout" in found["off"]["message"]
    optional = {"off": {"max": 1, "optional": True}, "fps": 40}
    found = checks(log, DEVICE, optional, expect=0, metrics={"off": {"counter": "Off"}})
    assert found["off"]["verdict"] == "skipped"


def unity_group(samples: list[float]) -> str:
    group = {"Name": "Mine", "Unit": 8, "Samples": samples}
    return json.dumps({"Results": [{"Name": "a", "SampleGroups": [group]}]})


@pytest.mark.parametrize(
    "log_of",
    [
        lambda samples: "EVENTS,FrameTime,Mine\n" + "".join(f",20,{n}\n" for n in [0, *samples]),
        lambda samples: "scene,name,value\n" + "".join(f"a,Mine,{n}\n" for n in samples),
        lambda samples: (
            "Time Stamp,average_frame_rate,Mine\n"
            + "".join(f"{second}000,72,{n}\n" for second, n in enumerate(samples, 1))
        ),
        unity_group,
    ],
    ids=["unreal", "table", "ovr_metrics", "unity"],
)
def test_minus_one_is_no_value_of_a_teams_counter(write, log_of):
    assert values(judged(write(log_of([8, -1, -2])), expect=0, mine="Mine")) == {"mine": 3}
    assert values(judged(write(log_of([-1, -1])), expect=3, mine="Mine")) == {"mine": None}


def test_unreal_is_cut_by_from_and_to(write):
    found = metrics(write(logs.UNREAL), DEVICE, "--from", "0.02", "--to", "0.13")
    assert (found["frame_time"], found["draw_calls"]) == approx((110, 400))


def test_unreal_without_a_trailer_lacks_only_late_stats(write):
    log = write(logs.UNREAL_FRAMES)
    (scene,) = scenes(log, DEVICE)
    assert scene["metrics"]["draw_calls"] == 220 and "no trailer" in " ".join(scene["notes"])
    assert judged(log, expect=3, late="UI")["late"]["verdict"] == "error"


def test_unreal_gpu_time_that_is_off_is_not_measured(write):
    log = write("EVENTS,FrameTime,GPUTime\n" + ",20,0\n" * 9)
    found = judged(log, expect=3, keys=["gpu_time"], gpu="GPUTime")
    assert values(found) == {"gpu_time": None, "gpu": None}
    assert all("'GPUTime' is zero" in json.dumps(check) for check in found.values())


@pytest.mark.parametrize(
    "header, row",
    [("EVENTS,FrameTime,GPUTime", ",20,{1}"), (OVR_GPU_TIME, "{0}000,72,{1}000")],
    ids=["unreal", "ovr_metrics"],
)
def test_a_gpu_timer_that_stops_does_not_lower_the_mean(write, header, row):
    rows = [row.format(*pair) for pair in enumerate([10, 10, 10, 0, 0, 0], 1)]
    assert metrics(write("\n".join([header, *rows, ""])), DEVICE)["gpu_time"] == approx(10)


@pytest.mark.parametrize("header", ["EVENTS,A,B,FrameTime\n", ""], ids=["header", "none"])
def test_unreal_trailer_in_the_middle_is_refused_unquoted(write, header):
    log = f"EVENTS,A,B,FrameTime\n,1,1,20\n,1,1,20\n{header}[HasHeaderRowAtEnd],1,[loginid],"
    told = refusal(write(f"{log}{logs.LOGIN}\n" * 2), DEVICE)
    assert "line 4: the log goes on after its trailer" in told and logs.LOGIN not in told


def test_unreal_trailer_is_found_in_a_log_longer_than_its_limit(tmp_path):
    seconds = logs.write_unreal(tmp_path / "log", 5_000_000)
    found = metrics(tmp_path / "log", DEVICE)
    assert (found["duration"], found["fps"], found["draw_calls"]) == approx((seconds, 50, 300))


def test_ovr_metrics_in_the_metrics_units(write):
    found = metrics(write(logs.OVR_METRICS), DEVICE)
    expected = {"duration": 3, "fps": 69, "frame_time": 1000 / 69, "gpu_time": 6, "gpu_load": 45}
    assert found == approx(expected | {"power": 6, "memory_pss": 512 * MIB})


def test_ovr_metrics_measures_nothing_that_is_off_or_missing(write):
    counters = {"amps": "battery_current_now_milliamps", "stale": "stale_frame_count"}
    keys = ["memory_rss", "frame_time.p95", "fps.min"]
    found = judged(write(logs.OVR_METRICS), expect=3, keys=keys, off="shader_hitches", **counters)
    measured = {"amps": 400, "stale": 2, "fps.min": 65}
    assert values(found) == measured | dict.fromkeys(["off", "memory_rss", "frame_time.p95"])
    assert "switched off" in json.dumps(found["off"])


def test_a_log_shorter_than_its_scene_is_an_error(write):
    found = checks(write(logs.OVR_METRICS), DEVICE, {"fps": 60}, expect=3, duration="10 s")
    assert found["fps"]["verdict"] == "error"


@pytest.mark.parametrize("prefix", ["", "1/2/2026 9:05:01 PM - "])
def test_ovrgpuprofiler_gives_the_adrenos_metrics(write, prefix):
    log = write(logs.ovrgpuprofiler(prefix))
    found = metrics(log, DEVICE)
    expected = {"duration": 3, "bandwidth": 2.7e9, "gpu_load": 100 * 300 / 587}
    assert {name: found[name] for name in expected} == approx(expected)
    assert found["gpu_frequency"] == 525e6
    assert values(judged(log, expect=0, odd="Odd one")) == {"odd": 1}
    assert "another GPU" in refusal(log, "oppo-r15")


def test_ovrgpuprofiler_leaves_out_an_unfinished_block(write):
    log = write("".join(logs.ovrgpuprofiler().splitlines(True)[:-3]))
    assert metrics(log, DEVICE)["bandwidth"] == approx(2.1e9)


@pytest.mark.parametrize(
    "text", [logs.unity_json(), logs.unity_json(old=True), logs.unity_nunit()], ids=range(3)
)
def test_each_unity_test_is_a_scene(write, text):
    log = write(text)
    found = by_scene(log)
    # Three frames of 1/60 s and one of 1/20 s take a tenth of a second.
    assert found["Forest"] == approx({"fps": 40, "frame_time": 25})
    assert (found["Menu"]["fps"], found["Menu"]["frame_time.max"]) == approx((50, 30))
    total = {"counter": "GC()", "summary": "sum"}
    assert values(judged(log, "--scene", "Forest", expect=0, gc=total)) == {"gc": 7}
    assert values(judged(log, "--scene", "Menu", expect=0, gc=total)) == {"gc": 0}
    assert "no times" in refusal(log, DEVICE, "--from", 1)


def test_unity_group_that_lost_samples_gives_its_own_statistics(write):
    group = {"Name": "FrameTime", "Unit": 2, "Samples": [14], "SampleCount": 100}
    group |= {"Average": 18, "Median": 15, "Min": 12, "Max": 29, "Sum": 1800}
    log = write(json.dumps({"Results": [{"Name": "a", "SampleGroups": [group]}]}))
    worst = {"counter": "FrameTime", "summary": "max"}
    keys = ["frame_time", "frame_time.p50", "frame_time.p95"]
    expected = {"worst": 29, "frame_time": 18, "frame_time.p50": 15, "frame_time.p95": None}
    assert values(judged(log, expect=3, keys=keys, worst=worst)) == expected


def test_a_failed_unity_test_is_not_measured(write):
    found = scenes(write(logs.unity_nunit(failed="Menu")), DEVICE, expect=3)
    assert {s["scene"]: "the test failed" in json.dumps(s) for s in found} == {
        "Menu": True,
        "Forest": False,
    }


def test_a_unity_test_that_failed_before_its_result_is_an_error(write):
    silent = '<test-case fullname="Cave" result="Failed"/><test-case fullname="Unit"/>'
    log = write(logs.unity_nunit().replace("</test-suite>", f"{silent}</test-suite>"))
    found = {s["scene"]: "the test failed" in json.dumps(s) for s in scenes(log, DEVICE, expect=3)}
    assert found == {"Menu": False, "Forest": False, "Cave": True}


def test_table_gives_metrics_counters_and_what_formulas_make_of_them(write):
    log = write(logs.TABLE)
    found = by_scene(log)
    assert found["forest"] == {"memory_pss": 8e8}
    expected = {"fps": 50, "bandwidth": 2e9, "bytes_per_frame": 4e7, "frame_time": 20}
    assert found["menu"] == expected | {"frame_time.p95": 21.5, "janks_per_minute": 0}
    assert values(judged(log, "--scene", "forest", expect=0, n="Enemies")) == {"n": 17.75}
    lone = judged(log, "--scene", "menu", expect=3, keys=["fps.min", "bandwidth.max"], n="Enemies")
    assert set(values(lone).values()) == {None}


def test_a_time_or_size_of_zero_in_a_table_is_not_measured(write):
    off = ["load_time", "frame_time", "frame_time.p95", "bandwidth", "apk_size", "power"]
    zero = ["hitches_per_minute", "missed_frame_rate", "time_to_throttle"]
    log = write("scene,name,value\n" + "".join(f"a,{name},0\n" for name in off + zero))
    found = checks(log, DEVICE, dict.fromkeys(off + zero, "watch"), expect=3)
    assert values(found) == dict.fromkeys(off) | dict.fromkeys(zero, 0)


def test_a_limit_on_a_part_needs_a_log_with_times(write):
    budgets = {"draw_calls": {"max": 300, "from": "0.02 s", "to": "0.13 s"}}
    assert list(values(checks(write(logs.UNREAL), DEVICE, budgets, expect=1)).values()) == [400]
    table = write("scene,name,value\na,draw_calls,1\n")
    assert "no times" in json.dumps(checks(table, DEVICE, budgets, expect=3))


def test_counters_lists_the_means_of_a_logs_columns(write):
    (scene,) = scenes(write(logs.UNREAL), DEVICE, "--counters")
    expected = {"RHI/DrawCalls": 220, "Shadows": 3, "PSO/Misses": 4, "FrameTime": 50}
    assert scene["counters"] == expected | {"GPUTime": 10, "Idle": 0, "UI": 1}
    found = {
        s["scene"]: s["counters"] for s in scenes(write(logs.unity_json()), DEVICE, "--counters")
    }
    assert found == {"Menu": {"FrameTime": 20000, "GC()": 0}, "Forest": {"FPS": 50, "GC()": 3.5}}
    (scene,) = scenes(write("scene,name,value\na,Enemies,3\n"), DEVICE)
    assert "--counters" in " ".join(scene["notes"])


def test_diff_compares_two_logs(write):
    slower = logs.UNREAL.replace(",400,", ",700,")
    arguments = ("diff", write(logs.UNREAL, "a"), write(slower, "b"), "--device", DEVICE)
    (line,) = (row for row in gfxbudget(*arguments).out.splitlines() if "draw_calls" in row)
    assert "220" in line and "320" in line


@pytest.mark.parametrize("name", logs.SAMPLES)
def test_a_log_is_the_same_however_it_was_saved(write, name):
    text = logs.SAMPLES[name]
    forms = [text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode("utf-16")]
    forms += [gzip.compress(text.replace("\n", "\r\n").encode())]
    if name in ("unreal", "ovr_metrics", "table"):
        forms += [text.replace(",", ";").replace(".", ",").replace(",p95", ".p95")]
    expected = by_scene(write(text))
    for form in forms:
        assert by_scene(write(form)) == expected


@pytest.mark.parametrize("name", ["unreal", "unity_json", "unity_nunit"])
def test_no_login_or_path_reaches_a_report(write, tmp_path, name):
    budget = write("title: t\nbudgets: {fps: 60, gpu_time: 1 ms}\n", "budget.yaml")
    flags = ("--budget", budget, "--device", DEVICE, "--out", tmp_path / "out")
    said = gfxbudget("check", write(logs.SAMPLES[name]), *flags, expect=1).text
    reports = [path.read_text() for path in (tmp_path / "out").iterdir() if path.is_file()]
    assert len(reports) >= 4
    assert not [text for text in [said, *reports] if logs.LOGIN in text or logs.HOME in text]


REFUSED = [
    (logs.UNREAL_FRAMES[:-2], "cut off inside its last row"),
    (logs.UNREAL_FRAMES + logs.UNREAL_HEADER[:20], "cut off inside its last row"),
    (logs.UNREAL.replace(",100,2,0,", ",100,"), "line 3: the row has 6 cells"),
    (logs.UNREAL.replace("1.5\nEV", "1.5,7\nEV"), "line 5: the row has more cells"),
    (logs.UNREAL.replace("110.0", "-1"), "line 4: a FrameTime of -1"),
    (logs.UNREAL.replace("14.5", "fast"), "line 4, column 7 (GPUTime)"),
    ("EVENTS,FrameTime\n,2\n", "no whole frame"),
    ("EVENTS,Other\n,2\n", "no 'FrameTime'"),
    (logs.OVR_METRICS[:-12], "cut off"),
    (logs.OVR_METRICS.replace("3000,", "2100,"), "line 5: the time stamp 2100"),
    (logs.ovrgpuprofiler()[:-4], "line 17: the log is cut off"),
    (logs.ovrgpuprofiler().rpartition(":")[0] + ":", "line 17: the log is cut off"),
    (logs.ovrgpuprofiler()[:-30], "line 17: the log is cut off"),
    (logs.ovrgpuprofiler().replace("Odd one", "Other", 1), "line 10: the first block has"),
    ("".join(f"{name} : 1.000\n" for name in ["GPU Frequency", *range(256)]), "limit of 256"),
    (logs.unity_json()[:-9], "cut-off JSON"),
    (logs.unity_json().replace("10000", '"NaN"'), "not a finite number"),
    ('{"TestSuite": "", "Results": []}', "no named result"),
    (logs.unity_nunit()[:-30], "cut-off XML"),
    (logs.unity_nunit().replace("30000]}", "3"), "the test 'Menu' is malformed"),
    ('<!DOCTYPE a [<!ENTITY b "c">]><test-run/>', "no DOCTYPE"),
    ("<test-run>" * 257, "limit of 256"),
    (logs.TABLE + "forest,fps,", "line 11: the row has no value; the file is cut off"),
    (logs.TABLE + "forest,fp", "cut off"),
    (logs.TABLE + "forest,fps,3 GB\n", "line 11"),
    ("scene,name,value\n" + "".join(f"{n},a,1\n" for n in range(4097)), "limit of 4096"),
    ('{"frames": [1, 2]}', "Unity's performance tests (JSON or NUnit XML), OVR Metrics or"),
]


@pytest.mark.parametrize("text, cause", REFUSED, ids=range(len(REFUSED)))
def test_a_damaged_log_is_refused_with_its_place_and_cause(write, text, cause):
    assert cause in refusal(write(text), DEVICE)


# Real logs. Their figures were worked out apart from gfxbudget.


@pytest.fixture
def real(write):
    return lambda name: write(needs.shared(f"data/logs/{name}").read_bytes(), name)


@pytest.mark.parametrize(
    "name, expected",
    [
        (
            "ovrgpuprofiler-quest2.log",
            {"duration": 68, "read_bandwidth": 1.15554e9, "write_bandwidth": 1.03036e9}
            | {"gpu_cycles_per_second": 221.883e6, "fragments_per_second": 1.20851e9},
        ),
        (
            "ovr-metrics-quest2.csv",
            {"fps": 72.811, "gpu_time": 4.1292, "power": 5.9423, "memory_pss": 1382 * MIB},
        ),
        ("ovr-metrics-quest3.csv", {"fps": 72, "gpu_time": 0.796, "memory_pss": 360 * MIB}),
        ("unreal-generated.csv", {"frame_time": 22, "draw_calls": 310}),
    ],
)
def test_real_logs(real, name, expected):
    found = metrics(real(name), DEVICE)
    assert {key: found[key] for key in expected} == approx(expected, rel=2e-5)


def test_beat_saber_fails_2_gb_a_second_and_passes_5(real):
    log = real("ovrgpuprofiler-quest2.log")
    assert checks(log, DEVICE, {"bandwidth": "2 GB/s"}, expect=1)["bandwidth"]["verdict"] == "fail"
    assert checks(log, DEVICE, {"bandwidth": "5 GB/s"}, expect=0)["bandwidth"]["verdict"] == "pass"


@pytest.mark.parametrize(
    "name, named_results, counter, summary, value",
    [
        ("unity-quest.json", 7, "FPS", "mean", 67.15901),
        ("unity-quest.json", 7, "Number Of Objects", "mean", 631),
        ("unity-tools.json", 5, "Time", "mean", 13.29395),
        ("unity-tools.json", 5, "Time", "median", 13.23509),
        ("unity-nunit.xml", 2, "UniTaskAsyncMethod.GC()", "mean", 500),
    ],
)
def test_real_unity_results(real, name, named_results, counter, summary, value):
    log = real(name)
    found = [scene["scene"] for scene in scenes(log, DEVICE)]
    assert len(found) == named_results
    first = min(found, key=log.read_text().index)
    own = {"counter": counter, "summary": summary}
    assert values(judged(log, "--scene", first, expect=0, n=own))["n"] == approx(value, rel=1e-6)
