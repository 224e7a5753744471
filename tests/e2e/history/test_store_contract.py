"""What a history does, whichever store holds it."""

import csv
import io
import math
import os
import random
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from rig import measuring, needs
from rig.history import COLUMNS, History, regression, steady, with_overdraw, write_sample
from rig.host_history import HostHistory, sky, world
from rig.nights import date_of
from rig.stores import KINDS
from rig.workload import Workload


@pytest.fixture
def history(tmp_path, store):
    return History(tmp_path, location=store)


def test_only_recording_and_importing_create_it(history):
    command = history.check_command(Workload())
    history.run(*command, "--record", "--target-branch", "main")
    history.load(history.table([("2026-03-04", "a1", "r15", "cave", "fps", "fast")]), expect=2)
    for arguments in command, ["backtest"], ["history", "export"]:
        assert "does not exist" in history.run(*arguments, expect=3).text
    history.run(*command, "--record")
    assert len(history.rows(metric="overdraw")) == 1


def test_a_step_fails_and_stays_failed(history):
    history.seed(steady(2, 30))
    assert history.gate(2)["baseline"]["level"] == pytest.approx(2)
    history.gate(3, expect=None)
    for _ in range(2):
        assert history.gate(3, expect=1)["verdict"] == "fail"
    assert [alarm["metric"] for alarm in history.alarms()][:1] == ["overdraw"]


def test_recording_a_capture_again_changes_nothing(history):
    command = [*history.check_command(Workload()), "--record", "--commit", "a1"]
    os.utime(command[1], (1772662200, 1772662200))
    history.run(*command)
    stored = history.export()
    history.run(*command)
    os.utime(command[1], (1772662100, 1772662100))
    history.run(*command)
    assert history.export() == stored


def test_a_stored_value_stays(history):
    row = ("2026-03-04", "a1", "r15", "cave", "fps")
    counts = history.load(history.table([(*row, 60), (*row, 60)]), "--json", "-").json
    assert (counts["imported"], counts["known"]) == (1, 1)
    new = ("2026-03-05", "a2", "r15", "cave", "fps")
    for conflict in (*row, 50), (*new, 50):
        assert "line 3" in history.load(history.table([(*new, 60), conflict]), expect=2).err
    assert [(row["commit"], row["value"]) for row in history.rows()] == [("a1", "60")]


def test_numbers_come_back_to_the_last_bit(history):
    """SQLite has no negative zero, so neither store has."""
    randomly = random.Random(1)
    drawn = [struct.unpack("d", randomly.randbytes(8))[0] for _ in range(300)]
    values = [0.1 + 0.2, 2.0**53 + 2, 1.7976931348623157e308, 2.2250738585072014e-308, -0.0]
    values += filter(math.isfinite, drawn)
    rows = [
        (date_of(n), "a1", "r15", "cave", "cost", repr(v), repr(v)) for n, v in enumerate(values)
    ]
    history.load(history.table(rows, (*COLUMNS, "budget_max")))
    for column in "value", "budget_max":
        assert [float(row[column]).hex() for row in history.rows()] == [
            (value + 0.0).hex() for value in values
        ]


def test_names_stay_text_and_sort_by_their_bytes(history):
    names = ["a", "B", "_c", "é", "Z z", "森", "10", "9", "NULL", "?1", "$1", "%s", "a\\b", "{x,y}"]
    names += ["x'); DROP TABLE runs; --", 'say "hi"']
    rows = [("2026-03-04", "a1", "r15", name, "fps", 60, "T'; --", "b'?") for name in names]
    history.load(history.table(rows, (*COLUMNS, "title", "branch")))
    exported = history.rows("--title", "T'; --", "--branch", "b'?")
    assert [row["scene"] for row in exported] == sorted(names, key=str.encode)


def test_runs_of_one_date_keep_their_order(history):
    commits = ["m", "z", "a", "k"]
    history.load(history.table(("2026-03-04", c, "r15", "cave", "fps", 60) for c in commits))
    assert [row["commit"] for row in history.rows()] == commits


def test_rows_without_a_title_count_for_every_title(history):
    history.seed(steady(2, 3))
    history.seed(steady(2, 3), title="Skyforge")
    history.seed(steady(9, 30), title="Other")
    baseline = regression(history.check(2))["baseline"]
    assert (baseline["level"], baseline["runs"]) == (pytest.approx(2, 0.01), 6)


def test_the_gate_looks_past_any_number_of_throttled_runs(history):
    history.seed(steady(2, 30))
    history.seed(steady(5, 1000), throttled="true")
    assert regression(history.check(2))["baseline"]["level"] == pytest.approx(2)


@pytest.mark.parametrize("format_number", [1, 2])
def test_a_stored_sample_survives_import_and_export(history, tmp_path, format_number):
    sample = History(tmp_path, location=tmp_path / "sample.db")
    write_sample(sample.path, format_number)
    table = tmp_path / "sample.csv"
    table.write_text(sample.export())
    history.load(table)
    assert history.export() == sample.export()


def test_sixteen_builds_that_record_at_once_twice_each_leave_sixteen_runs(history):
    """They are also the first, so any of them may have to create the history."""
    command = [*history.check_command(Workload()), "--record", "--branch", "main"]
    commits = [f"c{number:02}" for number in range(16)]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda commit: history.run(*command, "--commit", commit), 2 * commits))
    rows = history.rows()
    assert sorted(row["commit"] for row in rows if row["metric"] == "overdraw") == commits
    assert len(rows) == 16 * len({row["metric"] for row in rows})


def test_limits_are_tuned_from_it(history):
    history.budget["budgets"] = {"overdraw": 9}
    history.seed([2] * 20)
    budget = history.budget_file
    history.run(
        "tune", "--budget", budget, "--devices", measuring.profile(history.folder), "--write"
    )
    assert yaml.safe_load(budget.read_text())["budgets"]["overdraw"] == pytest.approx(2.2)


def test_the_host_keeps_its_passes_and_is_blamed_from_them(history):
    host = HostHistory(history.folder)
    host.path = history.path
    host.record(world(100), sky(7), nights=6)
    check = regression(host.record(world(100), sky(70), expect=None), "draw_calls")
    assert [part["pass"] for part in check["blame"]] == ["sky"]


def test_an_output_may_not_replace_an_input_of_a_command_with_a_history(history):
    history.seed(steady(2))
    command = history.check_command(with_overdraw(2))
    history.run(*command, "--json", history.budget_file, expect=2)
    history.run(*command, "--out", "out", "--json", "result.json", "--record", cwd=history.folder)
    assert not list(history.folder.glob("postgres*"))


def test_both_stores_give_the_same_verdicts_trend_and_export_for_the_godot_history(
    stores, tmp_path
):
    table = needs.shared("data/series/godot-nightly.csv")
    outputs = []
    for kind in KINDS:
        history = History(tmp_path, location=stores.new(kind))
        history.load(table)
        site = tmp_path / kind
        history.run("trend", "--out", site)
        pages = {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*.*")}
        outputs.append((history.alarms(), pages, history.export()))
    alarms, pages, export = outputs[0]
    assert outputs[1] == outputs[0]
    assert alarms and "index.html" in pages
    with table.open() as file:
        assert sum(1 for _ in csv.reader(io.StringIO(export))) == sum(1 for _ in file)
