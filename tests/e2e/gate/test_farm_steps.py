"""A rise in one scene on many devices, in `check` and in `backtest`, on generated nights."""

import itertools
import json

import pytest
import yaml

from rig import streamline
from rig.history import COLUMNS, History, regression, steady, with_overdraw
from rig.nights import date_of

DEVICES = ["phone", *"abcdefg"]
SCENES = ["forest", "cave", "town"]
NIGHTS = 25
TONIGHT = (date_of(NIGHTS + 1), f"c{NIGHTS + 1}")


def night_rows(night: tuple, value: float, rising=(), scenes=("forest",), devices=DEVICES):
    return [
        (*night, device, scene, "overdraw", 2.4 if device in rising and scene in scenes else value)
        for device, scene in itertools.product(devices, SCENES)
    ]


def seed(history: History, joint_spike_at: int = 0) -> History:
    rows = []
    for value in steady(2, NIGHTS):
        night = history.next_night()
        rows += night_rows(night, value, DEVICES if history.night == joint_spike_at else ())
    history.load(history.table(rows), "--title", "Skyforge", "--branch", "main")
    return history


def write_run(history: History, rows: list[tuple]) -> list:
    """The command that checks a run folder with these values."""
    folder = history.folder / "run"
    folder.mkdir()
    screen = {"width": 2280, "height": 1080}
    gpu = {"gpu": "Mali-G72", "gpu_cores": 3, "bus_bits": 128, "l2_slices": 1, "gpu_hertz": 85e7}
    jobs, captures = [], []
    for value in {row[-1] for row in rows}:
        streamline.write_workload(folder / f"{value}.csv", with_overdraw(value), 0.2)
    for date, _, device, name, _, value in rows:
        scene = {"name": name, "target_fps": 60, "duration_s": 0.2, "repeat": 1} | screen
        jobs.append({"device": device, "shard": 1, "scene": scene})
        record = {"device": device, "scene": name, "date": date, "build": "candidate"}
        captures.append(record | {"files": {"counters": f"{value}.csv"}, "repeat": 1, "attempt": 1})
    profiles = [{"name": device} | gpu | screen for device in DEVICES]
    plan = {"title": "Skyforge", "shard": 1, "shard_count": 1, "profiles": profiles, "jobs": jobs}
    manifest = {"format": 1, "date": TONIGHT[0], "plan": plan, "captures": captures}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    identity = ["--date", TONIGHT[0], "--commit", TONIGHT[1], "--json", "-"]
    return ["check", folder, "--budget", history.budget_file, *identity]


def failing(result: dict) -> set[tuple]:
    return {(r["device"], r["scene"]) for r in result["results"] if r["verdict"] == "fail"}


@pytest.mark.parametrize(
    "rising, scenes, joint_spike_at, fails",
    [
        (DEVICES, ["forest"], 0, True),
        (DEVICES[:4], ["forest"], 0, True),
        (DEVICES[:3], ["forest"], 0, False),
        (DEVICES, SCENES, 0, False),
        (DEVICES, ["forest"], 10, False),
    ],
    ids=["all devices", "half", "too few", "all scenes", "a scene that spiked everywhere before"],
)
def test_check_and_backtest_fail_the_first_night_of_a_step_on_many_devices(
    tmp_path, rising, scenes, joint_spike_at, fails
):
    """Of 8 devices with 3 series, 4 rise by chance in 3 * 70 / 21^4 = 0.1% of runs, 3 in 1.8%."""
    history = seed(History(tmp_path), joint_spike_at)
    rows = night_rows(TONIGHT, 2, rising, scenes)
    expected = {(device, "forest") for device in rising if fails}
    command = write_run(history, rows)
    result = history.run(*command, "--branch", "main", expect=int(fails)).json
    assert failing(result) == expected
    assert (f"regression, on {len(rising)} devices at once" in json.dumps(result)) == fails
    request = history.run(*command, "--target-branch", "main", expect=None).json
    assert failing(request) >= expected

    history.load(history.table(rows), "--title", "Skyforge", "--branch", "main")
    alarms = [alarm for alarm in history.alarms() if alarm["commit"] == TONIGHT[1]]
    assert {(alarm["device"], alarm["scene"]) for alarm in alarms} == expected


@pytest.mark.parametrize("throttled", [0, 1])
def test_a_shard_counts_the_devices_that_recorded_its_run_before_it(tmp_path, throttled):
    history = seed(History(tmp_path))
    rows = [(*row, throttled) for row in night_rows(TONIGHT, 2, DEVICES, devices=DEVICES[1:])]
    table = history.table(rows, (*COLUMNS, "throttled"))
    history.load(table, "--title", "Skyforge", "--branch", "main")
    check = history.gate(2.4, "--branch", "main", expect=1 - throttled)
    assert ("on 8 devices at once" in check["message"]) != throttled
    if not throttled:
        check = history.gate(2.4, "--branch", "main", expect=1)
        assert f"(last good commit c{NIGHTS})" in check["message"]
        history.budget["accept"] = yaml.safe_load(check["accept"])
        assert regression(history.check(2.4, "--branch", "main"))["verdict"] == "pass"


def test_backtest_has_one_alarm_for_each_device_of_a_lasting_step(tmp_path):
    history = seed(History(tmp_path))
    rows = [row for _ in range(12) for row in night_rows(history.next_night(), 2, DEVICES)]
    history.load(history.table(rows), "--title", "Skyforge", "--branch", "main")
    alarms = [(alarm["device"], alarm["commit"], alarm["runs_late"]) for alarm in history.alarms()]
    assert alarms == [(device, TONIGHT[1], 0) for device in sorted(DEVICES)]
