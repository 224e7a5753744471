"""What `trend` finds in a history, and what it says of it."""

import json
import re

import pytest

from rig.nights import date_of
from rig.postgres_proxy import proxy_to
from rig.product import gfxbudget
from rig.streamline import write_workload
from rig.trends import History, commit_of, noisy
from rig.workload import Workload

STEP = noisy((30, 2.0), (15, 2.5))
FLAT = noisy((45, 2.0))


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def test_a_change_names_the_first_run_at_the_new_level(history):
    history.add(STEP, title="Sky", branch="main").add(FLAT, scene="cave")
    trend = history.trend("--json", "-")
    assert trend.outcome.json == trend.json
    assert trend.json["changes"] == [
        {
            "title": "Sky",
            "branch": "main",
            "device": "phone",
            "scene": "forest",
            "metric": "overdraw",
            "date": "2023-01-31T00:00:00Z",
            "commit": "c030",
            "previous_date": "2023-01-30T00:00:00Z",
            "previous_commit": "c029",
            "direction": "worse",
            "old": pytest.approx(2, rel=0.01),
            "new": pytest.approx(2.5, rel=0.01),
            "percent": pytest.approx(25, abs=1),
            "undone": False,
        }
    ]
    assert trend.states == {"cave": "steady", "forest": "worse"}
    assert "1 of 2 series worse" in trend.outcome.err
    assert "c029..c030" in trend.outcome.err


def test_each_metric_has_its_own_bad_direction(history):
    history.add(STEP, metric="fps").add(STEP, metric="unheard_of")
    found = {change["metric"]: change["direction"] for change in history.trend().json["changes"]}
    assert found == {"fps": "better", "unheard_of": "worse"}


def test_changes_of_one_commit_range_stand_together(history):
    for hour, device in enumerate(("a", "b", "c")):
        shard = {"device": device, "date": lambda night, hour=hour: f"{date_of(night)} 0{hour}:00"}
        missed = {29, 30, 31} if device == "c" else set()
        history.add([None if n in missed else v for n, v in enumerate(STEP)], **shard)
        history.add(noisy((31, 2.0), (14, 3.0)) if device == "a" else FLAT, scene="cave", **shard)
    later, together = history.trend().cards
    assert "overdraw in cave on a, +50%" in later
    assert "c030..c031" in later
    assert "overdraw in forest on 3 devices" in together
    assert "In c029..c030" in together
    assert together.count("its own range") == 1
    assert "its own range: c028..c032" in together


def test_a_long_outage_is_not_blamed_on_a_commit_within_it(history):
    history.add(STEP).add(STEP[:20] + [None] * 18 + STEP[38:], device="absent")
    outage, step = history.trend().cards
    assert "In c019..c038" in outage
    assert "absent" not in step


def test_says_what_else_changed_with_a_step(history):
    history.add(STEP, scene="os", os_build=lambda night: "A" if night < 30 else "B")
    history.add(STEP, scene="swap", serial=lambda night: "S1" if night < 30 else "S2")
    history.add(STEP, scene="earlier", driver=lambda night: "r1" if night < 10 else "r2")
    found = {c["scene"]: c.get("coincides_with") for c in history.trend().json["changes"]}
    assert found == {
        "os": "an OS update (A to B)",
        "swap": "a change of phone (S1 to S2)",
        "earlier": None,
    }


@pytest.mark.parametrize(
    ("commit", "words"), [("same", "same (no new commit)"), ("", "2023-01-30..2023-01-31")]
)
def test_a_range_without_two_commits(history, commit, words):
    (card,) = history.add(STEP, commit=commit).trend().cards
    assert words in card


def test_the_newest_runs_are_shown_before_they_can_be_sure(history):
    jump = noisy((44, 2.0), (1, 2.6))
    history.add(jump, scene="jump")
    history.add(jump, scene="gate", regressed_from=lambda night: 2 if night == 44 else "")
    history.add([2.6 if n % 4 == 0 else v for n, v in enumerate(FLAT)], scene="spiky")
    history.add(noisy((44, 2.0), (1, 2.06)), scene="small")
    trend = history.trend()
    assert [(c["scene"], c["commit"]) for c in trend.json["changes"]] == [("gate", "c044")]
    assert [(c["scene"], c["commit"]) for c in trend.json["unconfirmed"]] == [("jump", "c044")]
    assert trend.states == {
        "gate": "regressed",
        "jump": "suspect",
        "small": "steady",
        "spiky": "steady",
    }
    assert ["may be a spike" in card for card in trend.cards] == [False, True]


def test_states(history):
    cases = {
        "steady": noisy((100, 2.0)),
        "worse": noisy((90, 2.0), (10, 2.4)),
        "better": noisy((90, 2.0), (10, 1.5)),
        "drifting": [v * (1 + n / 500) for n, v in enumerate(noisy((100, 2.0)))],
        "missing": noisy((99, 2.0)),
        "retired": noisy((60, 2.0)),
        "new": [None] * 97 + [2, 2, 2],
    }
    for state, values in cases.items():
        history.add(values, scene=state)
    history.add(cases["steady"], scene="over", budget_max=1.9)
    history.add(noisy((40, 2.0), (60, 2.4)), scene="old news")
    trend = history.trend()
    assert trend.states == {state: state for state in [*cases, "over"]} | {"old news": "steady"}
    rows = [row.text for row in trend.part(r'<th [^>]*scope="row">.*?</th>')]
    assert rows[:5] == ["over", "worse", "missing", "drifting", "better"]
    assert "worse little by little" in trend.section("worse").text


def test_the_overview_names_the_largest_recent_step(history):
    history.add(noisy((30, 2.0), (10, 4.0), (10, 4.4), noise=0))
    assert "overdraw +100%" in history.trend().section("overview").text


def test_a_regression_is_undone_by_a_lasting_return_only(history):
    history.add(noisy((30, 2.0), (20, 3.0), (20, 2.1)), scene="fixed")
    history.add(noisy((30, 2.0), (20, 3.0), (4, 2.0), (16, 3.0)), scene="dip")
    trend = history.trend()
    first = {c["scene"]: c["undone"] for c in trend.json["changes"] if c["commit"] == "c030"}
    assert first == {"fixed": True, "dip": False}
    assert any("1 of 2 still stands" in card for card in trend.cards)


def test_closest_to_their_limits(history):
    history.add([2.0] * 9, scene="roomy", budget_max=4)
    history.add([2.0] * 8 + [3.3], scene="past", budget_max=3)
    history.add([33.0] * 9, scene="slow", metric="fps", budget_min=30, budget_max=61)
    history.add([2.0] * 9, scene="watched")
    history.add([60.0] * 9, scene="capped", metric="fps", budget_min=60 / 1.05)
    text = history.trend().section("limits").text
    rows = [line for line in text.splitlines() if " · phone · " in line]
    assert [row.split(" · ")[0] for row in rows] == ["past", "slow", "roomy", "capped"]
    for row, words in zip(
        rows[:3], ("max 3✗ 10% over", "min 3010% left", "max 450% left"), strict=True
    ):
        assert row.endswith(words)


def test_a_budget_file_gives_todays_limits_and_what_is_accepted(history, tmp_path):
    budget = tmp_path / "budget.yaml"
    settings = {
        "title": "Sky",
        "budgets": {"overdraw": 2.9, "cycles_per_pixel": "auto"},
        "accept": [{"scene": "forest", "metric": "overdraw", "up_to": 2.6, "reason": "Foliage"}],
    }
    budget.write_text(json.dumps(settings))
    history.add(STEP, title="Sky", budget_max=2.2).add(STEP, title="Other")
    history.add(FLAT, title="Sky", metric="cycles_per_pixel", budget_max=7)
    history.add(FLAT, title="Sky", metric="cycles_per_pixel", device="oppo-r15")
    trend = history.trend("--budget", budget)
    assert [series["max"] for series in trend.json["series"]] == [
        pytest.approx(850e6 / (2280 * 1080 * 60)),
        7,
        2.9,
    ]
    assert [change["accepted"] for change in trend.json["changes"]] == [True]
    assert "accepted: Foliage" in trend.cards[0]
    assert trend.states == {"forest": "steady"}
    assert (
        "is the budget of 'Sky'"
        in history.trend("--budget", budget, "--title", "Other", expect=2).outcome.err
    )


def test_throttled_runs_and_other_modes_make_no_change(history):
    history.add(noisy((20, 2.0), (10, 3.0), (15, 2.0)), throttled=lambda n: int(20 <= n < 30))
    history.add(STEP, scene="mode", fixed_performance=lambda night: int(night >= 30))
    trend = history.add(FLAT, scene="hot", throttled=1).trend()
    assert "1 more always throttled" in trend.outcome.out
    assert trend.json["changes"] == []
    assert [series["runs"] for series in trend.json["series"]] == [35, 15]


def test_only_budgeted_and_watched_metrics_unless_asked(history):
    history.add(FLAT, gated=1).add(STEP, metric="cull_rate", gated=0)
    assert len(history.trend().json["series"]) == 1
    assert "Left out: 1 series" in history.trend().section("charts").text
    assert len(history.trend("--all-metrics").json["series"]) == 2


def test_titles_branches_and_dates_stay_apart(history):
    history.add(STEP, title="Sky", branch="main").add(STEP, title="Sea", branch="main")
    history.add(noisy((60, 9.0)), title="Sky", branch="spike")
    both = history.trend()
    assert [(c["title"], c["branch"]) for c in both.json["changes"]] == [
        ("Sea", "main"),
        ("Sky", "main"),
    ]
    assert "1 of 1 series worse" in both.part(">Sky<.*?</div>")[0].text
    assert [s["runs"] for s in history.trend("--branch", "spike").json["series"]] == [60]
    late = history.trend("--title", "Sky", "--since", date_of(32))
    assert (late.json["changes"], late.json["series"][0]["runs"]) == ([], 13)
    assert "no runs to show" in history.trend("--since", "2030-01-01").outcome.out
    assert "it has 'Sky' on 'spike'" in history.trend("--title", "Skye", expect=3).outcome.err


def test_extreme_values_and_lengths(history):
    cases = (
        [1],
        [0] * 30,
        [0] * 20 + [4] * 20,
        noisy((20, -5), (20, 5)),
        [1e-300] * 20 + [1e300] * 20,
    )
    for number, values in enumerate(cases):
        history.add(values, scene=f"s{number}", budget_max=0)
    trend = history.trend()
    assert {change["scene"] for change in trend.json["changes"]} == {"s2", "s3", "s4"}
    for page in trend.pages:
        assert not trend.part(r"(?i)(?<![a-z])(?:nan|inf)(?![a-z])", page)


def test_a_history_or_folder_that_cannot_be_used(history, tmp_path):
    assert "does not exist" in history.trend(expect=3).outcome.err
    assert not (tmp_path / "trend").exists()
    (tmp_path / "trend").write_text("a file")
    assert "cannot write" in history.add(FLAT).trend(expect=3).outcome.err
    assert "--since" in history.trend("--since", "03/04/2026", expect=2).outcome.err
    assert (
        "--devices needs --budget" in history.trend("--devices", "oppo-r15", expect=2).outcome.err
    )


def test_a_recorded_run_brings_its_limit_and_its_failure(history, tmp_path):
    capture = write_workload(tmp_path / "forest.csv", Workload())
    budget = tmp_path / "budget.yaml"
    budget.write_text("title: Sky\nbudgets: {overdraw: 9}\n")
    history.add([1.0] * 30, device="oppo-r15", title="Sky")
    run = ["--scene", "forest", "--history", history.save(), "--record", "--date", date_of(30)]
    files = [capture, "--budget", budget, "--device", "oppo-r15"]
    gfxbudget("check", *files, *run, "--commit", commit_of(30), expect=1)
    trend = history.trend()
    (series,) = trend.json["series"]
    assert (series["max"], series["state"]) == (9, "regressed")
    assert [change["commit"] for change in trend.json["changes"]] == ["c030"]


def test_a_metrics_own_min_change_decides_what_is_a_jump(history):
    budget = history.folder / "budget.yaml"
    budget.write_text(
        "title: Sky\nbudgets: {overdraw: 9, gpu_load: 99%}\n"
        "regressions: {metrics: {overdraw: {min_change: 2%}}}\n"
    )
    values = [50] * 30 + [52]
    trend = history.add(values).add(values, metric="gpu_load").trend("--budget", budget)
    assert [jump["metric"] for jump in trend.json["unconfirmed"]] == ["overdraw"]


def test_round_trips_to_a_server_do_not_grow_with_the_scenes_or_the_changes(history, stores):
    budget = history.folder / "budget.yaml"
    budget.write_text("title: Sky\nbudgets: {overdraw: 9}\n")
    trips = []
    for scenes in range(2), range(2, 20):
        for number in scenes:
            history.add(noisy((10 + number, 2.0), (30 - number, 2.5)), scene=f"s{number}")
        url = stores.new("postgres")
        gfxbudget("history", "merge", history.save(), "--history", url, expect=0)
        with proxy_to(url) as proxy:
            gfxbudget("trend", "--history", proxy.url, "--out", history.folder / "out", expect=0)
            gfxbudget("tune", "--history", proxy.url, "--budget", budget, expect=0)
        trips.append(proxy.trips)
    assert trips[0] == trips[1]


def test_each_chart_has_its_own_values_in_a_history_of_several_batches(history):
    """Each scene is flat at its number, but for a spike to twice that."""
    for number in range(1, 38):
        history.add([number] * 1500 + [2 * number] + [number] * 1499, scene=f"s{number}")
    trend = history.trend()
    assert {s["scene"]: s["level"] for s in trend.json["series"]} == {
        f"s{n}": n for n in range(1, 38)
    }
    for number in range(1, 38):
        labels = trend.part(r"<text.*?</text>", f"trend-pages/scene.s{number}.phone.trend.html")
        ticks = [float(label.text) for label in labels if re.fullmatch(r"[\d.]+", label.text)]
        assert 0.8 * number <= min(ticks) <= 1.5 * number <= max(ticks) <= 2.2 * number
