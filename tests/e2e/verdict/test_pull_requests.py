"""New, inherited and fixed problems, and `pull_requests: {fail_on: new}`."""

import json

import pytest

from rig import passes
from rig.history import History, regression, steady, with_overdraw
from rig.host_history import HostHistory, blamed, sky, world
from rig.nights import date_of
from rig.perfetto import System
from rig.phone import Game, Phone, Scene, write_apk
from rig.reports import Input, check, read_junit, write_comparison, write_host_run
from rig.reports import steady as held
from rig.workload import Workload

ONLY_NEW = {"pull_requests": {"fail_on": "new"}}
INTO_MAIN = ("--branch", "feature", "--target-branch", "main")
BROKEN = steady(2, 20) + steady(3, 5)
NOISE = (1, -3, 4, 0, -5, 2, 3, -1, -2, 5, 0, -4, 1, 3, -3, -1, 2, -2, 0, 1)


@pytest.fixture
def history(tmp_path):
    history = History(tmp_path)
    history.budget |= {"budgets": {"overdraw": 2.5}} | ONLY_NEW
    return history


def origins(result: dict) -> dict:
    (scene,) = result["results"]
    return {c["kind"]: (c["verdict"], c.get("origin")) for c in scene["checks"]}


def message(result: dict, kind: str = "budget") -> str:
    return next(c["message"] for c in result["results"][0]["checks"] if c["kind"] == kind)


def both(verdict: str, origin: str | None) -> dict:
    return {"budget": (verdict, origin), "regression": (verdict, origin)}


@pytest.mark.parametrize(
    "value, code, outcome, words",
    [
        (3.003, 0, both("warn", "inherited"), "already failing on main since c21; this change"),
        (3.12, 0, both("warn", "inherited"), "this change +3.7%"),
        (2.7, 0, both("warn", "inherited"), "this change -10.2%"),
        (3.3, 1, both("fail", "new"), "since c21, but this change makes it worse: +9.7%"),
        (2, 0, both("pass", "fixed"), "fixed: it was failing on main since c21"),
    ],
)
def test_a_pull_request_into_a_failing_branch(history, value, code, outcome, words):
    """The median of the last three runs is 3.0075."""
    history.seed(steady(2, 20) + [3, 2.99, 3.0075, 3, 3.015], branch="main")
    result = history.check(value, *INTO_MAIN, expect=code)
    assert origins(result) == outcome
    assert words in message(result) and words in message(result, "regression")


@pytest.mark.parametrize("setting", [{}, {"pull_requests": {"fail_on": "all"}}])
def test_without_the_setting_an_inherited_problem_is_named_and_fails(history, setting):
    history.budget = {"title": "Skyforge", "budgets": {"overdraw": 2.5}} | setting
    history.seed(BROKEN, branch="main")
    result = history.check(3, *INTO_MAIN, expect=1)
    assert origins(result) == both("fail", "inherited")
    assert "no new problems, 2 inherited" in result["headline"]


def test_the_branch_itself_still_fails(history):
    history.seed(steady(2, 20), branch="main")
    nights = [history.check(3, "--branch", "main", "--record", expect=1) for _ in range(2)]
    assert [origins(night) for night in nights] == [both("fail", "new"), both("fail", "inherited")]
    assert origins(history.check(3, *INTO_MAIN)) == both("warn", "inherited")
    assert origins(history.check(2, "--branch", "main")) == both("pass", "fixed")


@pytest.mark.parametrize(
    "runs, value, words",
    [
        (steady(2, 20), 3, "new: main had 2.01 at c20"),
        ([*BROKEN, 2], 3, "new: main had 2 at c26"),
        ([*steady(2, 20), 4], 3, "its one run since may be a spike"),
        ([*BROKEN, 4], 3.4, "makes it worse"),
    ],
    ids=["never", "fixed since", "a spike", "a spike on top"],
)
def test_what_the_branch_does_not_show_is_new(history, runs, value, words):
    history.seed(runs, branch="main")
    result = history.check(value, *INTO_MAIN, expect=1)
    assert origins(result)["budget"] == ("fail", "new") and words in message(result)


@pytest.mark.parametrize(
    "last, value, code",
    [
        ([2.49], 2.55, 0),
        ([2.49, 2.48], 2.55, 0),
        ([2.49, 2.48, 2.49], 2.55, 1),
        ([2.38], 2.55, 1),
        ([2.49], 2.8, 1),
    ],
)
def test_a_run_or_two_that_noise_takes_inside_the_limit_fix_nothing(history, last, value, code):
    history.seed([2.55 * (1 + noise / 300) for noise in NOISE] + last, branch="main")
    result = history.check(value, *INTO_MAIN, expect=code)
    assert code or "already failing on main since c1 or earlier" in message(result)


def test_the_host_s_smallest_fix_is_one(tmp_path):
    history = HostHistory(tmp_path)
    history.budget |= {"budgets": {"draw_calls": 250}} | ONLY_NEW
    for draws in (252, 255, 251, 256, 253, 252, 249):
        history.record(world(draws), expect=int(draws > 250))
    history.record(world(252), flags=("--target-branch", "main"), expect=1)


def test_a_pull_request_is_shown_the_pass_that_it_made_worse(tmp_path):
    history = HostHistory(tmp_path)
    history.budget |= {"budgets": {"draw_calls": 250}} | ONLY_NEW
    history.record(world(100), sky(100), nights=5)
    history.record(world(300), sky(100), expect=1)
    result = history.record(world(300), sky(140), flags=("--target-branch", "main"), expect=1)
    assert [blamed(c) for c in result["results"][0]["checks"]] == [[("sky", "grew", 100)]] * 2


def test_no_run_of_the_branch_is_blamed_for_its_drift(history):
    history.budget["budgets"] = {"overdraw": "watch"}
    history.seed(steady(2, 20) + [2 * 1.004**night for night in range(40)], branch="main")
    drift = regression(history.check(2.37, "--branch", "main"))
    assert drift["origin"] == "inherited"
    assert "in steps too small to fail; present on main since c" in drift["message"]


def test_one_bad_night_excuses_a_build_that_repeats_it(history):
    history.seed([*steady(2, 20), 3], branch="main")
    assert origins(history.check(3, *INTO_MAIN)) == both("warn", "inherited")


@pytest.mark.parametrize("days, code", [(14, 0), (15, 1)])
def test_old_evidence_excuses_nothing(history, days, code):
    history.seed(BROKEN, branch="main")
    history.night += days - 1
    result = history.check(3, *INTO_MAIN, expect=code)
    assert (f"main last measured it on {date_of(25)}" in message(result)) == bool(code)


@pytest.mark.parametrize("mark", ["throttled", "quarantined"])
def test_runs_that_do_not_count_excuse_nothing(history, mark):
    history.seed(steady(2, 20), branch="main")
    history.seed(steady(3, 5), branch="main", **{mark: 1})
    assert origins(history.check(3, *INTO_MAIN, expect=1)) == both("fail", "new")


def test_a_limit_that_the_pull_request_tightens_is_its_own_doing(history):
    history.seed(steady(3, 10), branch="main", budget_max=3.5)
    result = history.check(3, *INTO_MAIN, expect=1)
    assert origins(result)["budget"] == ("fail", "new")
    assert "which its budget then allowed" in message(result)


def test_small_changes_share_one_allowance(history):
    history.seed([*BROKEN, 3.06, 3.12, 3.12, 3.12], branch="main")
    assert origins(history.check(3.13, *INTO_MAIN)) == both("warn", "inherited")
    result = history.check(3.24, *INTO_MAIN, expect=1)
    assert "+3.8%, which with earlier small changes comes to +8.0%" in message(result)


def test_a_further_step_on_the_branch_is_inherited_too(history):
    history.seed(BROKEN + steady(4, 3), branch="main")
    result = history.check(4.1, *INTO_MAIN)
    assert "since c21; this change +2.5%" in message(result)


def test_a_metric_has_its_own_min_change(history):
    history.budget["regressions"] = {"metrics": {"overdraw": {"min_change": "2%"}}}
    history.seed(BROKEN, branch="main")
    assert origins(history.check(3.12, *INTO_MAIN, expect=1)) == both("fail", "new")


@pytest.mark.parametrize("draws, code", [(312, 0), (313, 0), (316, 1)])
def test_exact_counts_creep_no_further_than_min_change(tmp_path, draws, code):
    history = HostHistory(tmp_path)
    history.budget |= {"budgets": {"draw_calls": 250}} | ONLY_NEW
    history.record(world(300), nights=6, expect=1)
    history.record(world(312), expect=1)
    result = history.record(world(draws), flags=("--target-branch", "main"), expect=code)
    assert origins(result)["budget"] == [("warn", "inherited"), ("fail", "new")][code]


def test_with_nothing_to_look_at_everything_is_new(tmp_path):
    inputs = [Input("r15", "forest", held(with_overdraw(3)))]
    result = check(tmp_path, inputs, *INTO_MAIN, "--json", "-", expect=1, **ONLY_NEW).json
    assert origins(result) == {"budget": ("fail", "new")}
    assert "neither --history nor a baseline build" in result["notes"][-1]


def compare(folder, after, before, *flags, expect, marks=None, **keys):
    sides = (Input("r15", "forest", held(with_overdraw(value))) for value in (after, before))
    write_comparison(folder / "run", *sides, **(marks or {}))
    keys = {"budgets": {"overdraw": 2.5}} | ONLY_NEW | keys
    return check(folder, None, "--json", "-", *flags, expect=expect, **keys).json


@pytest.mark.parametrize(
    "after, before, code, outcome, words",
    [
        (
            3,
            3,
            0,
            ("warn", "inherited"),
            "already failing in the baseline build; this change +0.0%",
        ),
        (3.3, 3, 1, ("fail", "new"), "but this change makes it worse: +10.0%"),
        (2.55, 2.45, 1, ("fail", "new"), "new: the baseline build has 2.45"),
        (2.4, 3, 0, ("pass", "fixed"), "fixed: it was failing in the baseline build, at 3"),
        (2, 2, 0, ("pass", None), "under the limit"),
    ],
)
def test_against_a_baseline_build(tmp_path, after, before, code, outcome, words):
    result = compare(tmp_path, after, before, expect=code)
    assert origins(result)["budget"] == outcome and words in message(result)


def test_an_accepted_rise_still_worsens_a_missed_budget(tmp_path):
    accept = [{"scene": "forest", "metric": "overdraw", "up_to": 4, "reason": "Foliage"}]
    result = compare(tmp_path, 3.3, 3, expect=1, accept=accept)
    assert origins(result) == {"budget": ("fail", "new"), "comparison": ("pass", None)}


def test_a_branch_s_own_comparison_still_fails(tmp_path):
    result = compare(tmp_path, 3, 3, "--branch", "main", expect=1)
    assert origins(result)["budget"] == ("fail", "inherited")
    assert "give --target-branch" in result["notes"][-1]


def test_a_baseline_that_was_not_measured_excuses_nothing(tmp_path):
    result = compare(tmp_path, 3, 3, expect=1, marks={"error": "the game crashed"})
    assert origins(result) == {"budget": ("fail", "new"), "comparison": ("error", None)}


def test_an_error_is_never_excused(tmp_path):
    result = compare(tmp_path, 3, 3, expect=3, budgets={"overdraw": 2.5, "gpu_time": "9 ms"})
    checks = {(c["metric"], c["verdict"], c.get("origin")) for c in result["results"][0]["checks"]}
    assert {("gpu_time", "error", None), ("overdraw", "warn", "inherited")} <= checks


@pytest.mark.parametrize("fps, code", [(40, 0), (30, 1)])
def test_a_minimum_is_worsened_by_a_fall(tmp_path, fps, code):
    def at(rate):
        return Input("r15", "forest", held(Workload().scaled(rate / 60)), System(fps=rate))

    write_comparison(tmp_path / "run", at(fps), at(40))
    check(tmp_path, None, expect=code, budgets={"fps": 55}, **ONLY_NEW)


@pytest.mark.parametrize("before, code, outcome", [(3, 0, "inherited"), (2, 1, "new")])
def test_the_baseline_build_is_newer_evidence_than_the_history(tmp_path, before, code, outcome):
    """The history says the opposite."""
    history = History(tmp_path, "r15")
    history.seed(steady(2, 25) if before == 3 else BROKEN, branch="main")
    flags = ("--history", history.path, "--date", date_of(26), *INTO_MAIN)
    found = origins(compare(tmp_path, 3, before, *flags, expect=code))
    assert found["budget"][1] == found["regression"][1] == outcome


@pytest.mark.parametrize("before, code", [(2.49, 0), (2.42, 1)])
def test_a_baseline_that_noise_takes_inside_the_limit_leaves_it_to_the_history(
    tmp_path, before, code
):
    history = History(tmp_path, "r15")
    history.seed([2.52, 2.55, 2.51, 2.53, 2.505, 2.54, 2.53, 2.51, 2.52], branch="main")
    flags = ("--history", history.path, "--date", date_of(10), *INTO_MAIN)
    compare(tmp_path, 2.52, before, *flags, expect=code)


def test_the_history_shows_a_tightened_limit_where_the_baseline_build_cannot(tmp_path):
    history = History(tmp_path, "r15")
    history.seed(steady(3, 10), branch="main", budget_max=3.5)
    flags = ("--history", history.path, "--date", date_of(11), *INTO_MAIN)
    assert "which its budget then allowed" in message(compare(tmp_path, 3, 3, *flags, expect=1))


@pytest.mark.parametrize("after, code", [(3.21, 0), (3.32, 1)])
def test_two_pairs_that_agree_by_chance_do_not_hide_the_phone_s_noise(tmp_path, after, code):
    """The branch has about 1% of noise, and has used up its `min_change` in small steps."""
    history = History(tmp_path, "r15")
    runs = [3 * 1.003**night * (1 + noise / 400) for night, noise in enumerate(NOISE)]
    history.seed(runs, branch="main")
    flags = ("--history", history.path, "--date", date_of(21), *INTO_MAIN)
    found = origins(compare(tmp_path, after, 3.18, *flags, expect=code))
    assert found["budget"][1] == ["inherited", "new"][code] and found["comparison"][0] == "pass"


def test_each_pass_has_its_own_origin(tmp_path):
    frames = {"baseline": (world(300), sky(100)), "candidate": (world(300), sky(300))}
    write_host_run(tmp_path / "run", **{k: [passes.frame(*v)] * 3 for k, v in frames.items()})
    keys = {"budgets": {"render_passes": 9}, "passes": {"*": {"draw_calls": 250}}} | ONLY_NEW
    (scene,) = check(tmp_path, None, "--json", "-", expect=1, **keys).json["results"]
    found = {c["pass"]: c["origin"] for c in scene["checks"] if "pass" in c and "max" in c}
    assert found == {"world": "inherited", "sky": "new"}


@pytest.mark.parametrize(
    "captures, code", [((3,), 0), ((3.6, 3), 0), ((3.6, 3.6, 3), 0), ((3.6, 3.6, 3.6), 1)]
)
def test_run_captures_again_before_it_blames_a_change(open_studio, captures, code):
    studio = open_studio("adb")
    studio.budget |= {"budgets": {"overdraw": 2.5}} | ONLY_NEW
    history = History(studio.folder, "r15")
    history.seed(BROKEN, branch="main")
    phone = Phone(Game({1: lambda launch: Scene(with_overdraw(captures[launch]))}))
    studio.farm.add(phone)
    studio.run("--history", history.path, "--date", date_of(26), *INTO_MAIN, expect=code)
    assert len(phone.launches) == len(captures)
    assert regression(studio.result)["origin"] == ["inherited", "new"][code]


def test_run_captures_again_before_it_excuses_what_noise_may_hide(open_studio, history):
    """The branch's 3% of noise hides a rise of 8% in one capture, and not in three."""
    studio = open_studio("adb")
    studio.budget |= {"budgets": {"overdraw": 2.5}} | ONLY_NEW
    for history.device in "phone", "r15":
        history.night = 0
        history.seed([3 * (1 + noise / 100) for noise in NOISE], branch="main")
    history.check(3.24, *INTO_MAIN, expect=0)
    studio.farm.add(Phone(Game({1: lambda launch: Scene(with_overdraw(3.24))})))
    studio.run("--history", history.path, "--date", date_of(21), *INTO_MAIN, expect=1)
    assert "makes it worse: +8.0%" in message(studio.result)


@pytest.mark.parametrize(
    "after, before, pairs, code",
    [
        ((3.9, 4.3), (3, 2.9), 2, 1),
        ((3.6, 3.6, 3.6, 3.6, 3.6, 7), (3, 3.03, 2.97), 6, 1),
        ((3.45,), (3, 3, 3, 3, 3, 4.5), 6, 1),
        ((3, 3, 3, 3, 3, 7), (3, 3.03, 2.97), 6, 0),
        ((3.6, 2.7, 3.7), (2.6, 3.3, 3), 6, 0),
        ((2.52, 2.51, 2.48), (2.48, 2.52, 2.49), 3, 0),
        ((2.52, 2.51, 2.48), (2.48, 2.47, 2.49), 3, 1),
        ((2.9,), (2.3, 2.3, 2.3, 2.3, 2.3, 4), 6, 1),
    ],
    ids=[
        "two pairs", "a spike in a worse build", "a spike in the baseline", "only a spike",
        "a wide spread", "both at the limit", "only one at the limit",
        "only a spike over the limit",
    ],
)  # fmt: skip
def test_a_noisy_comparison(open_studio, after, before, pairs, code):
    def scene(values):
        return {1: lambda launch: Scene(with_overdraw(values[launch % len(values)]))}

    studio = open_studio("adb")
    studio.budget |= {"budgets": {"overdraw": 2.5}} | ONLY_NEW
    studio.farm.add(Phone(Game(scene(after), builds={"old": scene(before)})))
    old = write_apk(studio.folder / "old.apk", build="old")
    studio.run("--baseline-apk", old, "--pairs", pairs, *INTO_MAIN, expect=code)
    assert origins(studio.result)["budget"] == [("warn", "inherited"), ("fail", "new")][code]


@pytest.mark.parametrize("fail_on, word", [("new", "WARN"), ("all", "FAIL")])
def test_every_report_tells_the_three_apart(tmp_path, fail_on, word):
    def frames(*draws):
        return [passes.frame(*(world(d) | {"label": n} for n, d in zip("abc", draws, strict=True)))]

    write_host_run(
        tmp_path / "run", baseline=frames(300, 249, 300), candidate=frames(300, 251, 240)
    )
    keys = {"budgets": {"render_passes": 9}, "passes": {"*": {"draw_calls": 250}}}
    keys["pull_requests"] = {"fail_on": fail_on}
    printed = check(tmp_path, None, expect=1, env={"GITHUB_ACTIONS": "true"}, **keys).out
    out = tmp_path / "out"
    summary, page = (out / "summary.md").read_text(), (out / "report.html").read_text()
    cases = {
        case.get("name"): "".join(case.itertext()) for case in read_junit(out).iter("testcase")
    }
    result = json.loads((out / "result.json").read_text())
    rows = [line.split()[:5] for line in printed.splitlines()]
    for name, label, origin in (
        ("a", word, "inherited"),
        ("b", "FAIL", "new"),
        ("c", "PASS", "fixed"),
    ):
        assert [label, origin, "host", "forest", name] in rows
        assert f"title={label} ({origin}) draw_calls in '{name}'" in printed
        assert f"origin: {origin}" in cases[f"draw_calls in '{name}'"]
        assert f'&#39;{name}&#39;</b> <span class="origin {origin}">' in page
        assert (name, origin) in [
            (c.get("pass"), c.get("origin")) for c in result["results"][0]["checks"]
        ]
    assert f"{word} (inherited) | forest | host | draw_calls in 'a'" in summary
    assert "FAIL (new) | forest | host | draw_calls in 'b'" in summary
    assert "**Fixed**\n\n- draw_calls in 'c'" in summary
    assert "1 new problem, 1 inherited, 1 fixed" in result["headline"]
    assert int(read_junit(out).get("failures")) == (1 if fail_on == "new" else 2)


@pytest.mark.parametrize(
    "runs, limit, codes",
    [
        (BROKEN, 2.5, (0, 1, 1, 1)),
        (BROKEN, "watch", (0, 1, 1, 1)),
        (steady(3, 25), 2.5, (0, 1, 1, 1)),
        (steady(3, 25), "watch", (0, 0, 0, 1)),
        (steady(3, 3), 2.5, (0, 1, 1, 1)),
    ],
)
def test_a_budget_of_the_first_release_keeps_its_exit_codes(tmp_path, runs, limit, codes):
    """The codes are those of the first release's program, for pull requests and for nights."""
    history = History(tmp_path)
    history.budget["budgets"] = {"overdraw": limit}
    history.seed(runs, branch="main")
    for value, code in zip((2, 2.9, 3, 4), codes, strict=True):
        history.check(value, *INTO_MAIN, expect=code)
        history.check(value, "--branch", "main", expect=code)


@pytest.mark.parametrize("after, before, code", [(3, 3, 1), (2, 3, 0), (2.4, 2, 1), (2, 2, 0)])
def test_a_comparison_of_the_first_release_keeps_its_exit_codes(tmp_path, after, before, code):
    sides = (Input("r15", "forest", held(with_overdraw(value))) for value in (after, before))
    write_comparison(tmp_path / "run", *sides)
    check(tmp_path, None, *INTO_MAIN, expect=code, budgets={"overdraw": 2.5})
