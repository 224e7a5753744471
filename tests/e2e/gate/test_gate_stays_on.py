"""Ways in which the regression gate could be off without anybody noticing."""

import json
import os
import re
import shutil
import time

import pytest

from rig.history import History, execute, steady, with_overdraw

YEAR_2010, YEAR_2040 = 1262304000, 2208988800


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


@pytest.fixture
def regressed(history):
    """The branch main has a standing regression from 2 to 3."""
    history.seed(steady(2, 30) + steady(3, 5), branch="main")
    return history


def test_every_spelling_of_a_branch_finds_its_history(regressed):
    prefixes = "origin", "upstream", "refs/heads", "heads", "refs/remotes/a", "remotes/origin", "*"
    for ref in (f"{prefix}/main" for prefix in prefixes):
        assert regressed.check(3, "--target-branch", ref, expect=1)["target_branch"] == "main"
        regressed.gate(3, "--branch", ref, expect=1)
    regressed.check(3, env={"CHANGE_TARGET": "refs/heads/main"}, expect=1)
    regressed.seed([3], branch="origin/main")
    rows = regressed.rows("--branch", "refs/heads/main", metric="overdraw")
    assert [row["branch"] for row in rows] == ["main"] * 43
    assert len(regressed.alarms("--branch", "origin/main")) == 1
    regressed.run("trend", "--branch", "origin/main", "--out", regressed.folder / "trend")
    other = regressed.check(3, "--branch", "feature/main", expect=1)
    assert "'feature/main' has fewer than 5 runs of its own" in other["notes"][0]


def test_a_branch_that_was_stored_as_a_ref_keeps_its_history(regressed):
    for table in "runs", "series":
        execute(regressed.path, f"UPDATE {table} SET branch='refs/heads/main'")
    for ref in "main", "refs/heads/main", "origin/main":
        regressed.gate(3, "--branch", ref, expect=1)
    assert {row["branch"] for row in regressed.rows()} == {"refs/heads/main"}


def test_an_empty_file_is_no_history(history):
    history.path.touch()
    for flags in (), ("--target-branch", "main"), ("--target-branch", "main", "--record"):
        assert "is an empty file" in history.check(2, *flags, expect=3)["errors"][0]
    assert history.path.read_bytes() == b""
    for was_empty in True, False:
        result = history.check(2, "--record")
        assert "1 of 1 series not compared" in result["headline"]
        assert ("was an empty file" in str(result["notes"])) == was_empty


def capture_of(history, overdraw: float, date: float) -> list:
    """The command that checks a capture whose file has that date."""
    command = history.check_command(with_overdraw(overdraw))
    os.utime(command[1], (date, date))
    return [*command, "--json", "-"]


def test_a_capture_that_is_recorded_with_more_and_more_others_counts_once(history):
    history.seed(steady(2))
    command = [*capture_of(history, 2.6, time.time() - 900), "--record", "--commit", "new"]
    for minutes in 10, 5, 1, 30:
        other = shutil.copy(command[1], history.folder / f"cave-{minutes}.csv")
        os.utime(other, (time.time() - 60 * minutes,) * 2)
        forest, _ = history.run(*command, other).json["results"]
        assert forest["verdict"] == "warn"
    scenes = [row["scene"] for row in history.rows(metric="overdraw") if row["commit"] == "new"]
    assert sorted(scenes) == ["cave-1", "cave-10", "cave-30", "cave-5", "forest"]
    for seconds, code in (20, 0), (10, 1):
        again = capture_of(history, 2.6, time.time() - seconds)
        history.run(*again, "--record", "--commit", "new", expect=code)


@pytest.mark.parametrize("date", [YEAR_2010, 1673000000, YEAR_2040], ids=["old", "amid", "future"])
def test_a_wrong_clock_neither_hides_the_history_nor_misplaces_the_run(regressed, date):
    began = time.strftime("%Y-%m-%dT%H:%M", time.gmtime())
    command = [*capture_of(regressed, 3, date), "--record", "--branch", "main", "--commit", "new"]
    for _ in range(2):
        result = regressed.run(*command, expect=1).json
        assert any("so the run is dated now" in note for note in result["notes"])
    (row,) = regressed.rows(metric="overdraw")[35:]
    assert began <= row["date"] <= time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def test_a_clock_that_is_hours_slow_does_not_hide_the_last_commits(history):
    history.seed(steady(2))
    now = int(time.time())
    rows = [(now - 60 * ago, f"m{ago}", "phone", "forest", "overdraw", 3) for ago in (30, 20, 10)]
    history.load(history.table(rows))
    history.run(*capture_of(history, 3, now - 9 * 3600), expect=1)


@pytest.mark.parametrize("date, until, code", [(YEAR_2010, 2020, 1), (YEAR_2040, 2039, 0)])
def test_a_quarantine_ends_by_the_calendar_and_not_by_a_captures_date(history, date, until, code):
    history.seed(steady(2))
    history.budget["budgets"] = {"overdraw": 1}
    history.budget["quarantine"] = [{"device": "phone", "until": f"{until}-01-01"}]
    history.run(*capture_of(history, 2, date), expect=code)


def test_a_date_or_title_that_hides_the_history_is_named(history):
    history.seed(steady(2), title="Skyforge")
    history.night = -100
    assert "the history goes on to 2023-01-11" in history.check(2)["notes"][-1]
    history.budget["title"] = "Sky forge"
    assert "no runs of 'Sky forge', only of 'Skyforge'" in history.check(2)["notes"][-1]


def test_every_reports_headline_counts_the_series_that_were_not_compared(history):
    history.budget["budgets"] |= {"bandwidth": "watch", "gpu_load": 99}
    history.seed(steady(2))
    out = history.folder / "out"
    printed = history.run(*history.check_command(with_overdraw(2)), "--out", out).out
    result = json.loads((out / "result.json").read_text())
    headlines = [
        printed.partition("PASS Skyforge")[2],
        (out / "summary.md").read_text().splitlines()[0],
        re.search("<h1.*?</h1>", (out / "report.html").read_text(), re.DOTALL)[0],
        re.search('name="headline".*', (out / "junit.xml").read_text())[0],
        result["headline"],
    ]
    assert all("2 of 3 series not compared with the history" in text for text in headlines)
    assert result["uncompared"] == 2
    history.path.write_text("damaged")
    assert history.check(2, expect=3)["uncompared"] == 3
