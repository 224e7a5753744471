"""What `trend` puts first, and which commits it blames."""

import shlex

import pytest

from rig import needs
from rig.nights import date_of
from rig.product import gfxbudget
from rig.trends import History, noisy

STEP = noisy((30, 2.0), (15, 2.5))
FLAT = noisy((45, 2.0))
FARM = [f"d{number:02}" for number in range(12)]


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def ranges(entries: list[dict]) -> list[tuple[str, str, int]]:
    return [(e["previous_commit"], e["commit"], round(e["percent"], -1)) for e in entries]


@pytest.mark.parametrize("nights_apart", [1, 2, 3, 4, 6])
def test_a_step_does_not_hide_last_nights_larger_one(history, nights_apart):
    trend = history.add(noisy((44 - nights_apart, 2), (nights_apart, 2.19), (1, 3.285))).trend()
    found = trend.json["unconfirmed"] + trend.json["changes"]
    first = 44 - nights_apart
    assert ranges(found) == [("c043", "c044", 50), (f"c{first - 1:03}", f"c{first:03}", 10)]
    assert [entry.get("newest") for entry in found] == [True, None]
    assert "c043..c044" in trend.cards[0]
    assert trend.outcome.out.index("c043..c044") == trend.outcome.out.index("..") - 4


def test_a_spike_on_the_first_night_of_a_step_is_no_level(history):
    trend = history.add(noisy((42, 2.0), (1, 4.0), (2, 2.4))).trend()
    assert [entry["direction"] for entry in trend.json["unconfirmed"] + trend.json["changes"]] == [
        "worse"
    ]


def test_a_phone_that_was_away_keeps_its_own_range(history):
    away = noisy((28, 2.0)) + [None] * 5 + noisy((12, 4.0))
    history.add(away, device="away", scene="cave").add(FLAT, scene="cave")
    trend = history.add(STEP).add(STEP, device="other").trend()
    own, unrelated = trend.cards
    assert "overdraw in cave on away" in own
    assert "In c027..c033" in own
    assert "--good c027 --bad c033" in own
    assert "In c029..c030" in unrelated
    assert "cave" not in unrelated
    assert "c027..c033" in trend.outcome.out


def test_a_phone_that_was_away_does_not_lead_the_card_that_it_joins(history):
    away = noisy((28, 2.0)) + [None] * 5 + noisy((12, 4.0))
    (card,) = history.add(away, device="away").add(STEP).trend().cards
    assert card.index("forest · phone") < card.index("forest · away")
    assert "its own range: c027..c033" in card
    assert "--good c029 --bad c030" in card


def test_shards_stay_together_around_a_run_of_another_commit(history):
    for hour, name in enumerate(("early", "between", "late")):
        columns = {"date": lambda night, hour=hour: f"{date_of(night)} 0{hour}:00"}
        if name == "between":
            columns["commit"] = lambda night: f"h{night}"
        history.add(FLAT if name == "between" else STEP, device=name, scene=name, **columns)
    (card,) = history.trend().cards
    assert "In c029..c030" in card


def test_a_rise_is_not_dated_at_a_value_that_earlier_nights_had(history):
    """It had 0.77 before 04-15, and 1.7 before 04-19. From the next run, on 06-19, it is 1.41."""
    table = needs.shared("data/series/godot-nightly.csv")
    header, *rows = table.read_text().splitlines()
    own = [row for row in rows if ",nvidia,polygon_sprite_2d_10_polygon_2d," in row]
    (history.folder / "one.csv").write_text("\n".join([header, *own]))
    gfxbudget(
        "history", "import", history.folder / "one.csv", "--history", history.save(), expect=0
    )
    trend = history.trend()
    rise = trend.json["changes"][0]
    assert (rise["previous_date"][:10], rise["date"][:10]) == ("2026-04-16", "2026-06-19")
    assert "2026-06-19: gpu_ms" in trend.cards[0]


def test_a_range_is_widened_over_runs_that_could_be_of_either_level(history):
    """Every fourth night is high anyway, so the two high nights before the rise prove nothing."""
    before = [2.9 if night % 4 == 0 else 2.0 for night in range(30)]
    after = [3.0] * 20
    trend = history.add([*before, 2.9, 2.9, *after]).trend()
    assert ranges(trend.json["changes"]) == [("c029", "c032", 50)]
    assert "In c029..c032" in trend.cards[0]


def test_a_jump_on_many_devices_is_no_spike(history):
    for number, device in enumerate(FARM):
        history.add(noisy((44, 2.0), (1, 2.36), seed=number), device=device)
        for scene in range(6):
            last = 3.2 if number // 2 == scene else 2.0
            history.add(noisy((44, 2.0), (1, last)), device=device, scene=f"s{scene}")
    trend = history.trend()
    step, spikes = trend.cards
    assert "overdraw in forest on 12 devices" in step
    assert ["may be a spike" in card for card in (step, spikes)] == [False, True]
    assert [change["scene"] for change in trend.json["changes"]] == ["forest"] * 12
    assert len(trend.json["unconfirmed"]) == 12
    assert trend.states["forest"] == "worse"
    assert trend.json["series"][0]["level"] == pytest.approx(2.36, rel=0.02)
    assert "forest on 12 devices" in trend.outcome.out.splitlines()[2]
    for opening in trend.openings:
        assert opening.endswith("in the newest runs, 12 series got worse, 12 may have got worse")


@pytest.mark.parametrize(
    ("jumping", "devices", "confirmed"), [(2, 2, 0), (3, 9, 3), (3, 10, 0), (4, 12, 4)]
)
def test_a_shared_jump_takes_three_devices_and_a_third_of_all(history, jumping, devices, confirmed):
    for number in range(devices):
        history.add([2] * 20 + [3 if number < jumping else 2], device=FARM[number])
    found = history.trend().json
    assert (len(found["changes"]), len(found["unconfirmed"])) == (confirmed, jumping - confirmed)


def test_a_fix_on_many_devices_undoes_the_regression_at_once(history):
    for device in FARM[:3]:
        history.add([*STEP, 2.0], device=device)
    trend = history.trend()
    assert {c["undone"] for c in trend.json["changes"] if c["direction"] == "worse"} == {True}
    assert trend.states == {"forest": "better"}


def test_one_tight_scene_leaves_room_for_the_others(history):
    for device in FARM:
        history.add([2.97] * 3, device=device, budget_max=3)
        history.add([2.85] * 3, device=device, scene="cave", budget_max=3 + int(device[1:]))
    trend = history.trend()
    limits = trend.section("limits")
    assert [row.split(" · ")[0] for row in limits.text.splitlines() if " · d" in row][1:] == [
        "forest",
        "cave",
    ]
    for text in limits.text, trend.outcome.out:
        assert text.count("and 11 more of this scene with at most 10% left") == 1
    assert "overdraw of cave on d00" in trend.outcome.out
    page, _, anchor = limits.find("a")[-1]["href"].partition("#")
    assert trend.part(f'id="{anchor}".*', page)[0].text.count(" · overdraw") == 24


@pytest.mark.parametrize(("limit", "state"), [("", "missing"), (2.2, "over")])
def test_a_series_that_got_worse_and_stopped_is_missing(history, limit, state):
    trend = history.add(STEP[:40], budget_max=limit).add(FLAT, scene="cave").trend()
    assert [(s["state"], s.get("missing")) for s in trend.json["series"]] == [
        ("steady", None),
        (state, True),
    ]
    assert "missing, last on 2023-02-09" in trend.section("overview").text
    assert "missing, last on 2023-02-09" in trend.cards[0]
    assert "now missing" in trend.outcome.out
    for page in "scene.forest.phone", "compare.forest":
        assert "missing" in trend.part("<h1>.*</h1>", f"trend-pages/{page}.trend.html")[0].text
    for opening in trend.openings:
        assert opening.endswith("but they lack 1 series")


@pytest.mark.parametrize(
    ("values", "news"),
    [
        (STEP, "nothing changed in the newest runs"),
        ([2, 2, 2], "too few runs to tell a change"),
        ([*STEP, 2.0], "in the newest runs, 1 series may have got better"),
        ([2.59] * 9 + [2.61], "in the newest runs, 1 series began to fail"),
        ([2.61] * 10, "nothing changed in the newest runs"),
    ],
)
def test_the_first_words_are_about_the_newest_runs(history, values, news):
    for opening in history.add(values, budget_max=2.6).trend().openings:
        assert opening.endswith(f": {news}")


@pytest.mark.parametrize(
    ("first_failure", "news"), [(44, "began to fail"), (43, "nothing changed")]
)
def test_the_gates_first_failure_is_news_though_the_rise_is_older(history, first_failure, news):
    failed = {"regressed_from": lambda night: 2 if night >= first_failure else ""}
    for opening in history.add(noisy((42, 2.0), (3, 2.5)), **failed).trend().openings:
        assert news in opening


def test_an_older_card_says_how_old_it_is(history):
    assert "14 days before the newest run" in history.add(STEP).trend().cards[0]


def test_a_card_offers_the_command_that_bisects_it(history):
    budget = history.folder / "my budget.yaml"
    budget.write_text("title: Sky\nbudgets: {overdraw: 9}\n")
    rise = {"regressed_from": lambda night: 2 if night == 45 else ""}
    history.add([*FLAT, 3], device="oppo-r15", scene="the $cave", **rise)
    history.add(STEP, metric="imported")
    history.add(noisy((10, 2.0), (10, 3.0), (25, 2.0)), scene="undone")
    trend = history.trend("--budget", budget, "--devices", "oppo-r15")
    (command,) = [block.text for block in trend.part("<pre>.*?</pre>")]
    assert shlex.split(command) == [
        *["gfxbudget", "bisect", "--good", "c044", "--bad", "c045", "--budget", str(budget)],
        *["--devices", "oppo-r15", "--scene", "the $cave", "--metric", "overdraw"],
        *["--fetch", "$FETCH", "--out", "bisect"],
    ]
    assert command in trend.outcome.out
    assert '--budget "$BUDGET"' in history.trend().cards[0]
