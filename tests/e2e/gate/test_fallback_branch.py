"""A young branch is gated by the history of another, and a renamed scene is noticed."""

import shlex

import pytest

from rig.history import COLUMNS, History, regression, steady
from rig.product import gfxbudget

RELEASE = "release/1.4"


@pytest.fixture
def history(tmp_path):
    history = History(tmp_path)
    history.seed(steady(2, 20), branch="main")
    return history


def test_a_pull_request_into_a_fresh_branch_is_compared_with_main(history):
    result = history.check(2.32, "--target-branch", RELEASE, expect=1)
    assert "16.0% above its baseline of 2 from main" in regression(result)["message"]
    assert "1 series compared with 'main'" in result["headline"]
    assert any(f"'{RELEASE}' has fewer than 5 runs of its own" in n for n in result["notes"])
    assert regression(history.check(2, "--target-branch", RELEASE))["verdict"] == "pass"


def test_a_regression_in_the_first_builds_does_not_become_the_baseline(history):
    checks = [history.gate(2.4, "--branch", RELEASE, expect=1) for _ in range(7)]
    assert [check["baseline"]["level"] for check in checks] == pytest.approx([2] * 7)
    assert ["from main" in check["message"] for check in checks] == [True] * 5 + [False] * 2
    assert {check.get("last_good_commit") for check in checks} == {"c20"}


def test_what_main_does_after_the_branch_began_does_not_count(history):
    history.seed([2], branch=RELEASE)
    history.seed(steady(1, 30), branch="main")
    assert history.gate(2, "--branch", RELEASE)["baseline"]["level"] == pytest.approx(2)


def test_each_series_falls_back_by_itself(history):
    history.budget["budgets"]["gpu_load"] = "watch"
    history.seed(steady(50), "gpu_load", branch="main")
    history.seed(steady(3, 5), branch=RELEASE)
    result = history.check(3, "--target-branch", RELEASE, expect=None)
    assert regression(result)["baseline"]["level"] == pytest.approx(3)
    assert regression(result, "gpu_load")["baseline"]["level"] == pytest.approx(50)


@pytest.mark.parametrize("name, level", [("origin/develop", 4), ("devlop", None)])
def test_the_budget_file_names_the_fallback(history, name, level):
    history.seed(steady(4, 10), branch="develop")
    history.budget["regressions"] = {"fallback_branch": name}
    result = history.check(4, "--branch", RELEASE)
    assert regression(result).get("baseline", {}).get("level") == level
    assert any("the fallback branch 'devlop'" in note for note in result["notes"]) == (not level)


def test_main_does_not_fall_back_on_a_side_branch(tmp_path):
    history = History(tmp_path)
    history.seed(steady(1, 20), branch="experiment")
    assert history.gate(2, "--branch", "main")["verdict"] == "skipped"


def test_a_fresh_branch_inherits_the_failures_of_its_fallback(history):
    history.budget["pull_requests"] = {"fail_on": "new"}
    history.seed(steady(3, 5), branch="main")
    check = regression(history.check(3, "--target-branch", RELEASE))
    assert "already failing on main since c21" in check["message"]


def seed_scenes(history, nights, *scenes):
    rows = []
    for value in steady(2, nights):
        night = history.next_night()
        rows += [(*night, "phone", scene, "overdraw", value) for scene in scenes]
    history.load(history.table(rows, COLUMNS))


def suggestions(history, *flags):
    notes = history.check(2, "--scene", "forest", *flags)["notes"]
    return [shlex.split(note.split("with: ")[1]) for note in notes if "history rename" in note]


def test_a_scene_that_begins_as_another_vanishes_may_be_renamed(tmp_path):
    history = History(tmp_path)
    history.budget["scenes"] = {"forest": {}, "cave": {}}
    seed_scenes(history, 5, "retired", "Ann's woods", "cave")
    seed_scenes(history, 5, "Ann's woods", "cave")
    command = ["gfxbudget", "history", "rename", "--scene", "Ann's woods", "--to", "forest"]
    command += ["--history", str(history.path)]
    assert suggestions(history, "--record") == suggestions(history) == [command]
    gfxbudget(*command[1:], expect=0)
    assert regression(history.check(2, "--scene", "forest"))["verdict"] == "pass"


def test_a_scene_that_is_only_new_gets_no_suggestion(tmp_path):
    history = History(tmp_path)
    history.budget["scenes"] = {"forest": {}, "cave": {}}
    seed_scenes(history, 5, "retired", "cave")
    seed_scenes(history, 5, "cave")
    assert suggestions(history) == []
