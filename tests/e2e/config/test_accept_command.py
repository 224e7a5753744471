"""`accept` writes few entries, after which the same run passes and no other regression does."""

import json
from pathlib import Path

import pytest
import yaml

from rig import passes
from rig.history import History, regression, steady, with_overdraw
from rig.nights import date_of
from rig.perfetto import System
from rig.product import gfxbudget
from rig.reports import HOSTILE, Input, check, write_comparison, write_host_run, write_run
from rig.reports import steady as for_a_second

HEAD = "# Skyforge\ntitle: Skyforge\nbudgets: {overdraw: watch, fps: watch, bandwidth: watch}\n"
PHONES = [f"phone-{number}" for number in range(12)]
SCENES = ["forest", "cave", "vista", "market"]


def accept(folder: Path, *flags: object, reason: str = "New foliage", expect: int = 0):
    arguments = "accept", "out", "--budget", "budget.yaml", "--reason", reason, *flags
    return gfxbudget(*arguments, cwd=folder, expect=expect)


def entries(folder: Path) -> list[dict]:
    """As another reader of YAML sees them, without their dates and reasons."""
    listed = yaml.safe_load((folder / "budget.yaml").read_bytes()).get("accept", [])
    return [{k: v for k, v in entry.items() if k not in ("since", "reason")} for entry in listed]


def figure(metric: str, level: float, value: float, verdict: str = "fail", **more: object) -> dict:
    """A generated check against a baseline build."""
    baseline = {"level": level, "low": value, "high": value}
    check = {"metric": metric, "kind": "comparison", "verdict": verdict, "value": value}
    return check | {"baseline": baseline} | ({"accept": "-"} if verdict == "fail" else {}) | more


def write_result(folder: Path, scenes: dict, budget: str = HEAD, out: str = "out") -> None:
    results = [{"device": d, "scene": s, "checks": checks} for (d, s), checks in scenes.items()]
    result = {"format": 1, "title": "Skyforge", "date": "2026-03-02T02:00:00Z", "results": results}
    (folder / out).mkdir(parents=True, exist_ok=True)
    (folder / out / "result.json").write_text(json.dumps(result))
    (folder / "budget.yaml").write_text(budget)


def test_twelve_phones_take_one_line_and_then_pass(tmp_path):
    level = {phone: 1.2 + number / 8 for number, phone in enumerate(PHONES)}
    history = History(tmp_path)
    rows = [
        (date_of(night), f"c{night}", phone, scene, "overdraw", value * (1.3 if rose else 1))
        for phone in PHONES
        for scene in [*SCENES, "menu"]
        for night, value in enumerate(steady(level[phone], 23), 1)
        for rose in [night > 20 and scene != "menu"]
    ]
    history.load(history.table(rows))
    (tmp_path / "budget.yaml").write_text(before := HEAD.replace("\n", "\r\n"), newline="")

    def judge(run: str, expect: int) -> list[tuple]:
        flags = "--budget", "budget.yaml", "--out", "out", "--date", date_of(24), "--json", "-"
        results = history.run("check", run, *flags, cwd=tmp_path, expect=expect).json["results"]
        return [(r["device"], r["scene"]) for r in results if r["verdict"] != "pass"]

    def capture(run: str, phones: list[str], **rises: float) -> None:
        inputs = [
            Input(phone, scene, for_a_second(with_overdraw(level[phone] * rise), 0.5))
            for phone in phones
            for scene, rise in rises.items()
        ]
        write_run(tmp_path / run, inputs)

    capture("run", PHONES, menu=1, **dict.fromkeys(SCENES, 1.3))
    assert len(judge("run", 1)) == 48
    assert "Would add 1 entry" in accept(tmp_path, "--dry-run").out
    assert (tmp_path / "budget.yaml").read_bytes() == before.encode()
    assert "Added 1 entry to budget.yaml, for 48 regressions" in accept(tmp_path).out
    # 1.3 and 5% of room for noise are 1.365.
    assert entries(tmp_path) == [{"scene": SCENES, "metric": "overdraw", "up_to": "+37%"}]
    written = (tmp_path / "budget.yaml").read_bytes()
    assert written.startswith(before.encode()) and written.count(b"\n") == written.count(b"\r\n")
    assert "accepted already at budget.yaml:5" in accept(tmp_path, reason="Again").out
    assert (tmp_path / "budget.yaml").read_bytes() == written
    assert judge("run", 0) == []

    capture("worse", PHONES[:1], menu=1.3, forest=1.9, cave=1.3)
    # One capture of a new step only warns.
    assert judge("worse", 0) == [("phone-0", "menu"), ("phone-0", "forest")]


def test_each_further_step_needs_an_entry_of_its_own(tmp_path):
    """An earlier change in % must neither allow the next step nor use up the next entry."""
    history = History(tmp_path)
    history.seed(steady(2, 20))
    for step, level in enumerate([2.5, 3.1, 3.8], 1):
        history.seed(steady(level, 3))
        history.check(level, "--out", tmp_path / "out", expect=1)
        accept(tmp_path, "--all-devices")
        history.budget = yaml.safe_load((tmp_path / "budget.yaml").read_text())
        assert [entry["up_to"][0] for entry in history.budget["accept"]] == ["+"] * step
        assert history.gate(level)["verdict"] == "pass"
        history.seed(steady(level, 5))


def test_a_lapsed_entry_does_not_count_as_accepting(tmp_path):
    history = History(tmp_path)
    history.budget["accept"] = [{"metric": "overdraw", "up_to": 2.9}]
    history.seed(steady(2) + steady(2.7) + steady(2, 30) + steady(2.7, 3))
    history.check(2.7, "--out", tmp_path / "out", expect=1)
    accept(tmp_path)
    history.budget = yaml.safe_load((tmp_path / "budget.yaml").read_text())
    history.check(2.7, expect=0)


def test_nor_does_one_that_lapsed_by_a_larger_regression(tmp_path):
    history = History(tmp_path)
    history.budget["accept"] = [{"metric": "overdraw", "up_to": 2.9}]
    history.seed(steady(2) + steady(2.8) + steady(2, 30) + steady(2.3, 3))
    found = regression(history.check(2.3, "--out", tmp_path / "out", expect=1))
    assert found["needs_since"] and "since:" not in found["accept"]
    assert len(accept(tmp_path, "--json", "-").json["entries"]) == 1


def test_a_comparison_is_accepted_until_its_day_but_a_limit_stays(tmp_path):
    def side(overdraw: float, fps: int) -> Input:
        work = with_overdraw(overdraw).scaled(fps / 60)
        return Input("r15", "forest", for_a_second(work), System(fps=fps))

    write_comparison(tmp_path / "run", side(2.6, 30), side(2, 60))
    check(tmp_path, None, expect=1, budgets={"overdraw": 2.5, "fps": "watch"})
    said = accept(tmp_path, "--until", "2026-04-01", "--json", "-", reason=HOSTILE).json
    assert ["2.5" in problem for problem in said["remaining"]] == [True]
    budget = yaml.safe_load((tmp_path / "budget.yaml").read_text())
    assert [(e["metric"], e["up_to"], e["reason"]) for e in budget["accept"]] == [
        ("overdraw", 2.73, HOSTILE),
        ("fps", 28.5, HOSTILE),
    ]
    keys = {"budgets": {"overdraw": 3, "fps": "watch"}, "accept": budget["accept"]}
    check(tmp_path, None, expect=0, **keys)
    check(tmp_path, None, "--date", "2026-04-02", expect=1, **keys)


def test_passes_get_entries_apart_from_their_scene(tmp_path):
    def frames(**draws: int) -> list[dict]:
        return [passes.frame(*(passes.render_pass(label=k, draws=n) for k, n in draws.items()))] * 3

    before, after = frames(sun=100, lamp=40, main=60), frames(sun=150, lamp=60, main=60, new=5)
    write_host_run(tmp_path / "run", candidate=after, baseline=before)
    keys = {"budgets": {"draw_calls": "watch"}, "passes": {"*": {"draw_calls": "watch"}}}
    check(tmp_path, None, expect=1, **keys)
    accept(tmp_path)
    assert [(entry.get("pass"), entry["up_to"]) for entry in entries(tmp_path)] == [
        (None, 289),
        (["sun", "lamp"], "+58%"),
        ("new", 5.25),
    ]
    gfxbudget("check", "run", "--budget", "budget.yaml", cwd=tmp_path, expect=0)


@pytest.fixture
def mixed(tmp_path):
    """Overdraw rose by a fifth in the forest on a and b, and may have on c. Only a lost frames."""
    scenes = {
        ("a", "forest"): [figure("overdraw", 2, 2.4), figure("fps", 60, 30)],
        ("b", "forest"): [figure("overdraw", 3, 3.6), figure("fps", 60, 60, "pass")],
        ("c", "forest"): [figure("overdraw", 1, 1.18, "warn")],
        ("d", "forest"): [figure("overdraw", 2, 2, "pass")],
        ("a", "cave"): [figure("overdraw", 2, 4, "warn", accept="-", origin="inherited")],
    }
    write_result(tmp_path, scenes)
    return tmp_path


OVERDRAW = {"scene": "forest", "metric": "overdraw"}
SHARED = {"device": ["a", "b", "c"], **OVERDRAW, "up_to": "+26%"}
FPS = {"device": "a", "scene": "forest", "metric": "fps", "up_to": 28.5}
CAVE = {"device": "a", "scene": "cave", "metric": "overdraw", "up_to": 4.2}


@pytest.mark.parametrize(
    "flags, expected",
    [
        ([], [SHARED, FPS]),
        (["--warnings"], [SHARED, FPS, CAVE]),
        (["--metric", "f*"], [FPS]),
        (["--scene", "cave"], []),
        (["--device", "b"], [{"device": "b", **OVERDRAW, "up_to": 3.78}]),
        (["--metric", "overdraw", "--all-devices"], [OVERDRAW | {"up_to": "+26%"}]),
        (
            ["--metric", "overdraw", "--values"],
            [{"device": d, **OVERDRAW, "up_to": v} for d, v in (("a", 2.52), ("b", 3.78))],
        ),
    ],
)
def test_flags_choose_what_is_accepted(mixed, flags, expected):
    accept(mixed, *flags)
    assert entries(mixed) == expected


@pytest.mark.parametrize("reason", ["2027-03-01", "1.10", "no", "~", "a: b, {c} # d", " x\n- y"])
def test_the_reason_stays_text(mixed, reason):
    accept(mixed, reason=reason)
    assert yaml.safe_load((mixed / "budget.yaml").read_text())["accept"][0]["reason"] == reason


def test_a_name_is_not_taken_for_a_glob(tmp_path):
    write_result(tmp_path, {("a", "boss*"): [figure("overdraw", 2, 2.4)]})
    accept(tmp_path)
    budget = (tmp_path / "budget.yaml").read_text()
    for scene, added in ("boss*", 0), ("boss 2", 1):
        write_result(tmp_path, {("a", scene): [figure("overdraw", 2, 2.4)]}, budget)
        assert len(accept(tmp_path, "--json", "-").json["entries"]) == added


def test_shards_share_entries_and_a_quarantined_scene_gets_none(tmp_path):
    for number, device in enumerate("abc", 1):
        checks = [figure("overdraw", number, number * 1.2)]
        write_result(tmp_path, {(device, "forest"): checks}, out=f"out/shard-{number}")
    result = json.loads((path := tmp_path / "out/shard-3/result.json").read_text())
    result["results"][0]["quarantine"] = {}
    path.write_text(json.dumps(result))
    assert "every later baseline build" in accept(tmp_path).out
    assert entries(tmp_path) == [SHARED | {"device": ["a", "b"]}]


@pytest.mark.parametrize(
    "result, flags, words",
    [
        (None, [], "holds no result.json"),
        ("{", [], "result.json"),
        ('{"format": 1, "changes": []}', [], "not a result of 'run' or 'check'"),
        ({"title": "Tile Garden"}, [], "a result of 'Tile Garden', but budget.yaml is for"),
        ({"format": 2}, [], "use the version that wrote it"),
        ({}, ["--scene", "forrest"], "did you mean 'forest'"),
        ({}, ["--until", "2026-03-01"], "before the run's own day, 2026-03-02"),
        ({}, ["--until", "soon"], "--until"),
    ],
)
def test_bad_input_changes_nothing(mixed, result, flags, words):
    path = mixed / "out/result.json"
    if isinstance(result, dict):
        result = json.dumps(json.loads(path.read_text()) | result)
    path.write_text(result) if result else path.unlink()
    assert words in accept(mixed, *flags, expect=2).err
    assert (mixed / "budget.yaml").read_text() == HEAD


def test_an_empty_reason_and_a_read_only_file_are_refused(mixed):
    assert "--reason cannot be empty" in accept(mixed, reason=" ", expect=2).err
    (mixed / "budget.yaml").chmod(0o444)
    assert "read-only" in accept(mixed, expect=3).err
    assert sorted(path.name for path in mixed.iterdir()) == ["budget.yaml", "out"]
