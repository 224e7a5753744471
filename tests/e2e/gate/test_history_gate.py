"""The regression gate of `check`, and `backtest`."""

import itertools
import random
import re
import subprocess
import sys
from statistics import fmean
from xml.etree import ElementTree

import pytest
import yaml

from rig import needs
from rig.history import History, regression, steady, with_overdraw
from rig.nights import date_of
from rig.product import CHECKED, environment


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def test_too_little_history_is_said(history):
    history.seed(steady(2, 4))
    result = history.check(4, "--record")
    assert regression(result)["verdict"] == "skipped"
    assert "4 of 5 earlier runs" in regression(result)["message"]
    assert "too little history for 1 of 1" in result["notes"][0]
    assert history.gate(2)["verdict"] == "pass"


def test_a_suspect_warns_then_fails_until_it_is_fixed(history):
    history.seed(steady(2))
    checks = [history.gate(2.4, expect=code) for code in (0, 0, 1, 1)]
    assert [check["verdict"] for check in checks] == ["warn", "warn", "fail", "fail"]
    assert checks[-1]["baseline"]["level"] == pytest.approx(2)
    assert "20.0% above its baseline of 2" in checks[-1]["message"]
    assert f"since {date_of(11)} at commit c11 (last good commit c10)" in checks[-1]["message"]
    assert history.gate(2)["verdict"] == "pass"


@pytest.mark.parametrize("imported, words", [(0, "for over 200 runs"), (240, "confirmed")])
def test_a_regression_outlasts_the_runs_that_are_replayed(history, imported, words):
    history.seed(steady(2, 30) + steady(2.4, imported))
    history.seed(steady(2.4, 250 - imported), regressed_from=2)
    assert words in history.gate(2.4, expect=1)["message"]


def seed_farm(history, nights, spike=None):
    """Twelve steady devices. `spike` is the metric and factor of a spike on the last one."""
    rows = []
    for value in steady(2, nights):
        night = history.next_night()
        for device, metric in itertools.product(["phone", *"abcdefghijk"], ["overdraw", "cost"]):
            spiked = spike and (history.night, device, metric) == (10, "k", spike[0])
            rows.append((*night, device, "forest", metric, value * (spike[1] if spiked else 1)))
    history.load(history.table(rows))


@pytest.mark.parametrize(
    "nights, spike, value, verdict",
    [
        (20, None, 2.4, "fail"),
        (19, None, 4, "warn"),
        (20, None, 2.15, "warn"),
        (20, ("overdraw", 1.3), 3, "warn"),
        (20, ("overdraw", 1.3), 4, "fail"),
        (20, ("cost", 3), 4, "fail"),
        (75, ("overdraw", 3), 4, "fail"),
    ],
)
def test_a_pull_request_fails_by_a_jump_unlike_any_spike_of_the_farm(
    history, nights, spike, value, verdict
):
    seed_farm(history, nights, spike)
    check = history.gate(value, "--target-branch", "main", expect=int(verdict == "fail"))
    assert check["verdict"] == verdict
    assert ("accept" in check) == (verdict == "fail") == ("with 'run'" not in check["message"])
    assert history.gate(value, "--branch", "main")["verdict"] == "warn"


def test_a_retired_device_does_not_shield_pull_requests(history):
    seed_farm(history, 20, ("overdraw", 3))
    history.gate(4, "--target-branch", "main")
    history.seed(steady(2, 60))
    history.gate(4, "--target-branch", "main", expect=1)


def test_a_spike_fails_check_no_more_often_than_backtest_says(history):
    history.seed(steady(2, 30))
    verdicts = [history.gate(value, expect=None)["verdict"] for value in (2.6, 2, 2, 2.6, 2)]
    assert verdicts == ["fail", "pass", "pass", "warn", "pass"]
    assert [alarm["commit"] for alarm in history.alarms()] == ["c31"]


def test_a_run_sees_only_earlier_runs_and_not_itself(history):
    history.seed(steady(2, 30) + steady(1, 30))
    history.night = 29
    assert history.gate(2)["baseline"] == pytest.approx(
        {"level": 2, "low": 1.9, "high": 2.1, "runs": 20}
    )


def test_the_printed_entry_accepts_the_step_and_no_further_one(history):
    history.seed(steady(2, 30))
    date, commit = history.next_night()
    command = [*history.check_command(with_overdraw(2.6)), "--date", date, "--commit", commit]
    out = history.folder / "out"
    printed = history.run(*command, "--record", "--out", out, expect=1).out
    (entry,) = re.findall(r"- \{.*\}", printed)
    (failure,) = ElementTree.parse(out / "junit.xml").iter("failure")
    assert entry in failure.text

    history.budget["accept"] = yaml.safe_load(entry)
    history.night -= 1
    assert "accepted up to 2.73" in regression(history.check(2.6))["message"]
    assert history.gate(2.6)["baseline"]["level"] == pytest.approx(2.6, 0.001)
    history.gate(3.2, expect=1)


@pytest.mark.parametrize("nights, code", [(10, 1), (20, 0)])
def test_an_entry_can_go_once_its_level_fills_the_baseline(history, nights, code):
    history.seed(steady(2, 30))
    history.budget["accept"] = [{"up_to": "+35%"}]
    for _ in range(nights):
        history.gate(2.6)
    del history.budget["accept"]
    history.gate(2.6, expect=code)


def test_drift_and_implausible_improvements_warn(history):
    history.seed(steady(2, 20) + [2 + 0.004 * night for night in range(50)])
    drift = regression(history.check(2.2))
    assert drift["verdict"] == "warn" and "slow drift" in drift["message"]
    blank = regression(history.check(1.1))
    assert blank["verdict"] == "warn" and "implausible improvement" in blank["message"]
    assert regression(history.check(1.9))["verdict"] == "pass"
    history.budget["accept"] = yaml.safe_load(drift["accept"])
    assert regression(history.check(2.2))["verdict"] == "pass"


@pytest.mark.parametrize("column, words", [("os_build", "an OS"), ("driver", "a driver")])
def test_a_step_at_an_update_says_so(history, column, words):
    history.seed(steady(2), **{column: "r26"})
    history.seed(steady(2.4, 2), **{column: "r32"})
    assert f"coincides with {words} update (r26 to r32)" in history.gate(2.4, expect=1)["message"]


@pytest.mark.parametrize("column", ["throttled", "fixed_performance"])
def test_throttled_runs_and_those_of_another_mode_stay_out_of_the_baseline(history, column):
    history.seed(steady(2), fixed_performance=0)
    history.seed(steady(1, 30), **{column: 1})
    history.seed(steady(3, 3), **{column: 1})
    baseline = history.gate(2)["baseline"]
    assert (baseline["level"], baseline["runs"]) == (pytest.approx(2), 10)
    assert len(history.alarms()) == (column == "fixed_performance")


def test_budgeted_metrics_are_gated_each_in_its_direction_and_others_are_not(history):
    own = {"formula": "100 / overdraw", "worse": "lower"}
    history.budget |= {"metrics": {"thrift": own}, "budgets": {"thrift": {"min": 1}}}
    history.seed(steady(2, 30))
    history.seed(steady(50, 30), "thrift")
    result = history.check(2.5, "--record", expect=1)
    verdicts = {(c["metric"], c["kind"]): c["verdict"] for c in result["results"][0]["checks"]}
    assert verdicts == {("thrift", "budget"): "pass", ("thrift", "regression"): "fail"}
    (alarm,) = history.alarms("--budget", history.budget_file)
    assert alarm["metric"] == "thrift"


def test_titles_and_branches_keep_apart(history):
    history.seed(steady(2), title="Skyforge", branch="main")
    history.seed(steady(1), title="Skyforge", branch="release")
    history.seed(steady(3), title="Other", branch="main")
    for flags, level in ((), 2), (("--branch", "main"), 2), (("--branch", "release"), 1):
        assert regression(history.check(1, *flags))["baseline"]["level"] == pytest.approx(level)
    result = history.check(2, "--branch", "feature")
    assert "from main" in regression(result)["message"] and "of its own" in result["notes"][0]


def test_a_run_stored_with_and_without_its_title_counts_once(history):
    history.seed(steady(2), title="Skyforge")
    history.night = 0
    history.seed(steady(2, 12))
    assert history.gate(2)["baseline"]["runs"] == 12


def test_backtest_fails_the_runs_that_check_fails(history):
    noise = random.Random(1)
    levels = [2] * 12 + [2.6] + [2] * 9 + [2.3] * 3
    codes = []
    for level in levels:
        result = history.check(level * noise.gauss(1, 0.01), "--record", expect=None)
        codes.append(result["verdict"] == "fail")
    imported = History(history.folder)
    imported.path = history.folder / "values.db"
    imported.seed([row["value"] for row in history.rows(metric="overdraw")])
    assert sum(codes) > 0
    for each in history, imported:
        assert [alarm["commit"] for alarm in each.alarms()] == [f"c{codes.index(True) + 1}"]


def test_a_cost_that_comes_back_fails_from_the_level_of_its_fix(history):
    """The band of the varied runs before the fix is too wide to show the fix or its loss."""
    history.seed([2.8, 2.3, 3.05, 2.55, 3.3] * 6 + [2, 1.96, 2.02, 1.98, 2.04] * 2)
    checks = [history.gate(2.6, expect=code) for code in (0, 0, 1, 1)]
    for check in checks[2:]:
        assert "30.0% above its baseline of 2: a confirmed regression" in check["message"]
        assert "at commit c41 (last good commit c40)" in check["message"]
        assert check["baseline"]["high"] < 2.3
    assert [(alarm["commit"], alarm["runs_late"]) for alarm in history.alarms()][0] == ("c43", 2)
    history.budget["accept"] = yaml.safe_load(checks[-1]["accept"])
    assert [history.gate(2.6)["verdict"] for _ in range(6)] == ["pass"] * 6


def test_a_regression_that_comes_back_soon_fails_on_a_device_with_spikes(history):
    history.seed(steady(2, 4) + (steady(2, 4) + [2.6]) * 7 + steady(2, 12))
    history.seed(steady(2.6, 8) + steady(2, 3))
    seen = [history.gate(2.6, expect=None) for _ in range(4)]
    assert [check["verdict"] for check in seen] == ["warn", "warn", "fail", "fail"]
    assert "at commit c63 (last good commit c62)" in seen[-1]["message"]


def test_backtest_accepts_each_step_and_sees_no_later_run(history):
    history.seed(steady(2, 30) + steady(3, 30))
    (first,) = history.alarms()
    assert (first["date"], first["commit"]) == (f"{date_of(31)}T00:00:00Z", "c31")
    assert (first["device"], first["scene"], first["metric"]) == ("phone", "forest", "overdraw")
    history.seed(steady(4, 30))
    for history.device in "abcdef":
        history.seed(steady(1))
    alarms = history.alarms()
    assert alarms[0] == first and [alarm["commit"] for alarm in alarms] == ["c31", "c61"]
    assert "would have failed 2 of 150 runs" in history.run("backtest").out


def test_a_backtest_of_nothing_is_an_error(history):
    history.seed(steady(2), title="Skyforge", branch="main")
    for flag in ("--title", "--branch"):
        assert "no budgeted or watched" in history.run("backtest", flag, "typo", expect=3).err


def test_the_scores_on_real_histories():
    command = [sys.executable, needs.shared("tools/score-trend"), "--wide", CHECKED]
    out = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    scores = {name: float(f1) for name, f1 in re.findall(r"(\w+): F1 ([\d.]+)", out.stdout)}
    assert scores["mozilla"] >= 0.82 and len(scores) == 3 and fmean(scores.values()) >= 0.80
    caught, late, for_nothing = map(float, re.findall(r"[\d.]+", out.stdout.splitlines()[-1]))
    assert caught >= 95 and late <= 1 and for_nothing <= 3
    for name, most_for_nothing in ("enso-engine", 3.8), ("godot-cpu", 5.6):
        line = re.search(f"gate on {name}: (.*)", out.stdout)[1]
        caught, late, for_nothing = map(float, re.findall(r"[\d.]+", line))
        assert caught >= 95 and late <= 2 and for_nothing <= most_for_nothing


def test_backtest_is_quiet_on_a_generated_farm_that_does_not_change(history):
    chance = random.Random(1)
    series = list(itertools.product(range(12), range(10), "abcdef"))
    rows = []
    for _ in range(70):
        night = history.next_night()
        spikes = (1.3 if chance.random() < 0.002 else 1 for _ in series)
        rows += [
            (*night, *n, s * chance.gauss(100, 2)) for n, s in zip(series, spikes, strict=True)
        ]
    history.load(history.table(rows))
    summary = history.run("backtest", "--json", "-").json
    assert (summary["series"], summary["runs"]) == (720, 70)
    assert summary["failed_runs"] <= 0.03 * 70
