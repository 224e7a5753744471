"""The history in `run`, on a simulated phone."""

import time

import pytest

from rig.history import History, regression, steady, with_overdraw
from rig.phone import Game, Phone, Scene
from rig.product import gfxbudget


@pytest.fixture
def studio(open_studio):
    studio = open_studio("adb")
    studio.budget["budgets"] = {"overdraw": "watch"}
    studio.history = History(studio.folder, "r15")
    return studio


def run(studio, *overdraws, expect=0, flags=(), **scene):
    """The launches have these overdraws in turn. Gives the check and the count of launches."""
    phone = Phone(Game({1: lambda launch: Scene(with_overdraw(overdraws[launch]), **scene)}))
    studio.farm.add(phone)
    studio.run(
        "--history", studio.history.path, "--record", "--commit", "new", *flags, expect=expect
    )
    return regression(studio.result), len(phone.launches)


def test_a_run_keeps_its_phone(studio):
    studio.history.seed(steady(2))
    check, launches = run(studio, 2)
    assert (check["verdict"], launches) == ("pass", 1)
    row = studio.history.rows(metric="overdraw")[-1]
    phone = studio.made[0]["phone"]
    assert all(row[key] and row[key] == phone[key] for key in ("serial", "os_build", "driver"))


def test_a_suspect_is_confirmed_at_once_and_check_agrees(studio):
    studio.history.seed(steady(2), os_build="older")
    check, launches = run(studio, 2.4, 2.4, 2.4, expect=1)
    assert launches == 3 and "a confirmed regression, in 3 captures" in check["message"]
    assert "coincides with an OS update (older to " in check["message"]
    files = ("--budget", studio.budget_file, "--history", studio.history.path, "--commit", "new")
    again = gfxbudget("check", studio.out, *files, "--json", "-", expect=1).json
    assert '--devices "$DEVICES" --device r15' in regression(again).pop("bisect_command")
    assert "$DEVICES" not in check.pop("bisect_command") and regression(again) == check
    assert [alarm["commit"] for alarm in studio.history.alarms()] == ["new"]


@pytest.mark.parametrize("nights", [10, 30], ids=["a suspect", "a first failure"])
def test_a_spike_is_cleared_by_capturing_again(studio, nights):
    studio.history.seed(steady(2, nights))
    check, launches = run(studio, 2.6, 2)
    assert (check["verdict"], launches) == ("pass", 2)
    assert "a spike, as capturing again gave 2" in check["message"]


@pytest.mark.parametrize("again, code", [(2, 0), (4, 1)])
def test_a_pull_request_on_a_large_farm_is_still_captured_again(studio, again, code):
    for studio.history.device in ("a", "b", "c", "r15"):
        studio.history.seed(steady(2, 40))
    assert run(studio, 4, again, expect=code, flags=("--target-branch", "main"))[1] == 2


def test_a_standing_regression_is_not_captured_again(studio):
    studio.history.seed(steady(2) + steady(2.4, 4))
    assert run(studio, 2.4, expect=1)[1] == 1


def test_a_throttled_run_is_marked_and_not_held_against_history(studio):
    studio.history.seed(steady(2, 30))
    check, _ = run(studio, *[3] * 9, throttles=True)
    assert check["verdict"] == "warn" and "throttled" in check["message"]
    assert studio.history.rows(metric="overdraw")[-1]["throttled"] == "1"


def test_a_throttled_run_does_not_pass_a_standing_regression(studio):
    studio.history.seed(steady(2) + steady(2.4, 4))
    check, _ = run(studio, *[2.4] * 9, throttles=True, expect=3)
    assert check["verdict"] == "error" and "cannot show whether" in check["message"]


def test_a_run_in_fixed_performance_mode_has_a_baseline_of_its_own(studio):
    studio.profile("r15", more="fixed_performance: true\n")
    studio.history.seed(steady(2, 30), fixed_performance=0)
    assert run(studio, 3)[0]["verdict"] == "skipped"
    assert studio.history.rows(metric="overdraw")[-1]["fixed_performance"] == "1"


def test_a_partial_run_that_is_resumed_does_not_confirm_its_own_suspect(studio):
    """The suspect's further captures crash, and so does the cave until the run is resumed."""
    studio.history.seed([*steady(2), 2.6])
    studio.scenes("forest", "cave")
    crash = Scene(ends_with="killed")
    scenes = {1: lambda launch: crash if launch else Scene(with_overdraw(2.6)), 2: crash}
    phone = Phone(Game(scenes))
    studio.farm.add(phone)
    flags = ("--history", studio.history.path, "--record", "--commit", "new")
    studio.run(*flags, expect=3)
    time.sleep(1)  # A run's date is in whole seconds.
    phone.game.scenes[2] = Scene()
    studio.run(*flags, "--resume", expect=3)
    assert studio.verdicts == {("r15", "forest"): "error", ("r15", "cave"): "pass"}
    (forest,) = (each for each in studio.result["results"] if each["scene"] == "forest")
    checks = {check["kind"]: check["verdict"] for check in forest["checks"]}
    assert checks == {"capture": "error", "regression": "warn", "budget": "pass"}
    rows = studio.history.rows(metric="overdraw")
    assert [row["scene"] for row in rows if row["commit"] == "new"] == ["forest", "cave"]


def test_a_folder_from_a_phone_that_is_now_quarantined_stays_out_of_the_baseline(studio):
    studio.farm.add(Phone())
    studio.run()
    studio.budget["quarantine"] = [{"serial": studio.serials["forest"]}]
    studio.history.run("check", studio.out, "--budget", studio.budget_file, "--record")
    assert {row["quarantined"] for row in studio.history.rows()} == {"1"}
