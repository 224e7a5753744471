"""The stored sample of each format, the migration, and the mark on limits that were `auto`."""

import re

import pytest

from rig import trends
from rig.history import History, downgrade_to_format_1, query, write_sample
from rig.workload import Workload


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def format_of(path):
    return query(path, "PRAGMA user_version")[0][0]


def closest(folder, *flags):
    """The scene of each series in the longer list of "Closest to their limits", in order."""
    trend = trends.History(folder).trend(*flags)
    (page,) = trend.folder.rglob("overview*.html")
    text = trend.part(r'<h2 id="limits">.*?</main>', page)[0].text
    return re.findall(r"^(\S+) · phone · ", text, re.MULTILINE)


def test_format_1_opens(history):
    write_sample(history.path, 1)
    lines = history.export().splitlines()
    assert len(lines) == 10 and lines[-1] == (
        "2023-01-08T00:00:00Z,a8,phone,forest,overdraw,2.5,Skyforge,main,R58,os-1,r32,0,0,1,1,3,2,"
        "number,higher,https://ci.example.com/8"
    )
    assert [alarm["commit"] for alarm in history.alarms()] == ["a8"]
    history.night = 10
    check = history.gate(2.5, "--branch", "main", expect=1)
    assert (check["baseline"]["level"], check["baseline"]["runs"]) == (2, 5)
    assert "a driver update (r26 to r32)" in check["message"]
    assert len(history.rows(metric="overdraw")) == 9
    assert format_of(history.path) == 2


def test_format_2_opens(history):
    write_sample(history.path, 2)
    rows = history.rows()
    assert [float(row["value"]) for row in rows] == [33.3, 33.1, 1.99, 150, 100, 33.4, 33.2, 2]
    assert [row["pass"] for row in rows if row["fixed_performance"] == "host"] == ["", "shadows"]
    assert closest(history.folder) == ["forest", "forest", "cave"]
    history.night = 10
    assert "2 of 5 earlier runs" in history.gate(2, "--branch", "main")["message"]


def test_commands_that_only_read_leave_format_1_as_it_is(history):
    write_sample(history.path, 1)
    stored = history.path.read_bytes()
    history.night = 10
    history.check(2)
    history.check(2, "--record", "--target-branch", "main")
    history.export()
    history.alarms()
    history.run("trend", "--out", history.folder / "trend")
    history.run("tune", "--budget", history.budget_file)
    assert history.path.read_bytes() == stored
    assert list(history.folder.glob("history.db*")) == [history.path]


def test_a_refused_import_does_not_migrate(history):
    write_sample(history.path, 1)
    stored = history.path.read_bytes()
    history.load(history.table([("2026-03-04", "a9", "phone", "cave", "fps", "fast")]), expect=2)
    assert history.path.read_bytes() == stored


def test_format_1_takes_a_limit_for_auto_by_its_number(history):
    """`auto` gave frame_time 1050 / target_fps, and fps target_fps / 1.05."""
    limits = {
        "written": ("frame_time", 33.2, None, 34.9),
        "same-bound-other-metric": ("fps", 33, None, 35),
        "nearer-bound-written": ("fps", 57, 20, 61),
        "no-frame-rate": ("overdraw", 30, None, 35),
        "from-zero": ("frame_time", 20, 0, 40),
        "auto-fps": ("fps", 60, 60 / 1.05, None),
        "auto-percentile": ("frame_time.p95", 33, None, 35),
        "nearer-bound-auto": ("fps", 30, 30 / 1.05, 61),
    }
    made = trends.History(history.folder)
    for scene, (metric, value, least, most) in limits.items():
        made.add([value] * 6, scene=scene, metric=metric, budget_min=least, budget_max=most)
    downgrade_to_format_1(made.save())
    assert closest(history.folder) == list(limits)
    before = history.export()
    history.load(history.table([]))
    assert format_of(history.path) == 2 and history.export() == before
    assert closest(history.folder) == list(limits)
    marked = "SELECT DISTINCT scene FROM series JOIN points ON series=id WHERE limit_is_auto"
    assert {scene for (scene,) in query(history.path, marked)} == set(list(limits)[-3:])


def test_a_run_records_whether_its_limit_was_auto(history):
    for limit in "auto", "5 GB/s":
        history.budget["budgets"] = {"bandwidth": limit}
        date, _ = history.next_night()
        history.run(*history.check_command(Workload()), "--record", "--date", date)
    recorded = (
        "SELECT max, limit_is_auto FROM points JOIN conditions ON conditions=id"
        " WHERE gated ORDER BY date"
    )
    assert query(history.path, recorded) == [(5e9, 1), (5e9, 0)]


def test_a_budget_file_says_which_limit_is_auto(history):
    """Both limits are 35 ms, and the history has them the other way round."""
    write_sample(history.path, 2)
    history.budget |= {
        "budgets": {"frame_time": "35 ms", "overdraw": 3},
        "scenes": {"cave": {}, "forest": {"target_fps": 30, "budgets": {"frame_time": "auto"}}},
    }
    assert closest(history.folder, "--budget", history.budget_file) == ["cave", "forest", "forest"]
