"""An `accept` entry with `until` holds through that day, and then its regression fails again."""

import pytest

from rig.history import History, regression, steady
from rig.nights import date_of
from rig.perfetto import System
from rig.product import gfxbudget
from rig.reports import Input, check, write_comparison
from rig.reports import steady as for_a_second
from rig.workload import Workload


def day_of(night: int) -> str:
    return date_of(night)[:10]


def accept_until(history: History, night: int, up_to: object = 2.9) -> None:
    entry = {"metric": "overdraw", "up_to": up_to, "until": day_of(night), "reason": "Demo build"}
    history.budget.setdefault("accept", []).append(entry)


@pytest.fixture
def history(tmp_path):
    history = History(tmp_path)
    history.seed(steady(2))
    return history


@pytest.mark.parametrize("up_to, nights", [(2.9, 4), ("+45%", 30), (2.9, 250)])
def test_the_level_from_before_comes_back(history, up_to, nights):
    """Imported nights stand for most of the time, even for more than the gate replays."""
    accept_until(history, 10 + nights + 1, up_to)
    history.seed(steady(2.7, nights))
    last_day = history.check(2.7, "--record")
    assert regression(last_day)["accepted_by"]["line"] == 2
    for _ in range(2):
        result = history.check(2.7, "--record", expect=1)
        assert regression(result)["baseline"]["level"] == pytest.approx(2, rel=0.01)
        assert any("no longer accepted" in n and "Demo build" in n for n in result["notes"])
    assert history.gate(2)["verdict"] == "pass"


def test_twenty_recorded_passes_do_not_outlast_the_date(history):
    accept_until(history, 32)
    assert all("accepted_by" in history.gate(2.7) for _ in range(22))
    history.gate(2.7, expect=1)
    accept_until(history, 99)
    history.gate(2.7)


@pytest.mark.parametrize("after_fix, code", [(2, 0), (2.4, 1)])
def test_only_what_a_fix_has_left_fails(history, after_fix, code):
    accept_until(history, 30)
    history.seed(steady(2.8) + steady(after_fix))
    history.gate(after_fix, expect=code)


def test_a_comparison_ends_with_the_day_too(tmp_path):
    def side(factor: float) -> Input:
        work = Workload().but(fragments=factor * Workload().pixels)
        return Input("r15", "forest", for_a_second(work), System(fps=60))

    write_comparison(tmp_path / "run", side(2.7), side(2))
    entry = {"metric": "overdraw", "up_to": 2.9, "until": "2027-03-01"}
    keys = {"budgets": {"overdraw": "watch"}, "accept": [entry]}
    check(tmp_path, None, "--date", "2027-03-01T23:59:59Z", expect=0, **keys)
    said = check(tmp_path, None, "--date", "2027-03-02", expect=1, **keys).out
    assert "no longer accepted up to 2.9 until 2027-03-01" in said


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"reason": "say why"}, "placeholder"),
        ({"reason": "TEXT"}, "placeholder"),
        ({"until": "2020-02-01"}, "ended on 2020-02-01"),
        ({"until": "2999-01-01", "reason": "Designers say why in the wiki"}, None),
    ],
)
def test_lint_warns_of_placeholders_and_ended_entries(history, keys, words):
    history.budget["accept"] = [{"metric": "overdraw", "up_to": 2.9} | keys]
    (file,) = gfxbudget("lint", history.budget_file, "--json", "-", expect=0).json["files"]
    assert [words in text for text in file["warnings"]] == [True] * bool(words)
