"""The counters that a game traces, and frame pacing, in Perfetto traces."""

import shutil

import pytest
import yaml
from pytest import approx

from rig import needs, perfetto
from rig.history import History, regression
from rig.measuring import checks, metrics
from rig.perfetto_packets import PACKAGE, PID, TRACK_EVENTS, Trace
from rig.product import gfxbudget
from rig.protobuf import double, message, number, text

DEVICE = "oppo-r15"
OTHER = 900


def game() -> Trace:
    trace = perfetto.generate(None, 2, perfetto.System(fps=60), scenes={"forest": (0.5, 1.5)})
    trace.process(PID, PACKAGE)
    trace.process(OTHER, "com.android.systemui")
    return trace


def judge(trace: Trace, folder, own: dict, expect: int = 0) -> dict:
    capture = trace.write(folder / "game.pftrace")
    return checks(capture, DEVICE, dict.fromkeys(own, "watch"), expect=expect, metrics=own)


def describe(trace: Trace, uuid: int, *fields: bytes) -> None:
    trace.packet(message(60, number(1, uuid), *fields), sequence=TRACK_EVENTS)


def count(trace: Trace, time: float, uuid: int, value: float, *more: bytes, **packet) -> None:
    given = number(30, value) if isinstance(value, int) else double(44, value)
    event = message(11, number(9, 4), number(11, uuid), given)
    trace.packet(event, *more, time=time, sequence=TRACK_EVENTS, **packet)


def test_the_shared_cases_give_their_answers(tmp_path):
    stutter = shutil.copy(needs.shared("data/cases/stutter.pftrace"), tmp_path / "stutter.pftrace")
    found = checks(stutter, DEVICE, {"missed_frame_rate": "2%", "hitches_per_minute": 0}, expect=1)
    assert found["missed_frame_rate"]["value"] == approx(4, abs=0.02)
    assert found["hitches_per_minute"]["verdict"] == "pass"

    case = needs.shared("data/cases/draw-calls-counter.pftrace")
    draws = shutil.copy(case, tmp_path / "draws.pftrace")
    own = {"batches": {"counter": "DrawCalls"}}
    found = checks(draws, "pixel-6a", {"batches": 640, "draw_calls": 639}, expect=1, metrics=own)
    assert (found["batches"]["value"], found["draw_calls"]["value"]) == (640, 640)


def test_the_scenes_hitch_sets_what_a_hitch_is(tmp_path):
    trace = perfetto.generate(None)
    for time in (0, 0.06, 0.16, 0.28, 0.3):
        trace.frame(time)
    capture = trace.write(tmp_path / "game.pftrace")
    for keys, hitches in (({}, 1), ({"hitch": "50 ms"}, 3)):
        found = checks(capture, DEVICE, {"hitches_per_minute": "10/min"}, expect=1, **keys)
        assert found["hitches_per_minute"]["value"] == approx(hitches * 60 / 0.3)


def test_atrace_counters_are_the_games_own_in_the_scene(tmp_path):
    trace = game()
    trace.atrace([(0.4, f"C|{PID}|Heap MB|900"), (0.6, f"C|{PID}|Heap MB|20")])
    trace.atrace([(0.7, f"C|{OTHER}|Heap MB|900"), (0.7, "C|0|Heap MB|900")], tid=OTHER)
    trace.atrace([(0.8, f"C|{PID}|Heap MB|30.5|category"), (0.9, f"C|{PID}|gpu_time|8")])
    own = {"heap": {"counter": "Heap MB", "summary": "max", "unit": "MB"}}
    found = judge(trace, tmp_path, own | {"gpu_share": "gpu_time * fps / 10"})
    assert (found["heap"]["value"], found["gpu_share"]["value"]) == (30.5e6, approx(48))


@pytest.mark.parametrize(
    "line, reason",
    [
        (f"C|{OTHER}|Batches|5", "written by com.android.systemui, but not by the game"),
        (f"C|{PID}|batches|5", "did you mean 'batches'"),
        (f"C|{PID}|Batches|many", "not a number"),
        (f"C|{PID}|Batches", "not a number"),
    ],
)
def test_a_counter_that_the_game_never_wrote_is_an_error(tmp_path, line, reason):
    trace = game()
    trace.atrace([(1, line)])
    capture, own = trace.write(tmp_path / "game.pftrace"), {"b": {"counter": "Batches"}}
    assert reason in checks(capture, DEVICE, {"b": 9}, expect=3, metrics=own)["b"]["message"]


def test_track_event_counters_are_scaled_added_up_and_told_apart_by_process(tmp_path):
    trace = game()
    describe(trace, 1, message(3, number(1, PID)))
    describe(trace, 2, message(3, number(1, OTHER)))
    describe(trace, 10, text(2, "Bodies"), number(5, 1), message(8, number(4, 1000)))
    describe(trace, 11, text(2, "Bodies"), number(5, 2), message(8))
    describe(trace, 12, text(10, "Spawned"), message(8, number(5, 1)))
    count(trace, 0.6, 10, 2)
    count(trace, 0.7, 10, -0.5)
    count(trace, 0.7, 11, 77)
    for time, flags in ((0.1, 0), (0.2, 1), (0.8, 0), (0.9, 0)):
        count(trace, time, 12, 5, number(79, PID), number(13, flags))
    own = {"bodies": {"counter": "Bodies"}, "spawned": {"counter": "Spawned", "summary": "last"}}
    found = judge(trace, tmp_path, own)
    assert (found["bodies"]["value"], found["spawned"]["value"]) == (750, 15)

    count(trace, 1.0, 10, 2, after_loss=True)
    assert "may have been lost" in judge(trace, tmp_path, own, expect=3)["bodies"]["message"]


def test_a_first_release_metric_keeps_a_name_that_is_now_built_in(tmp_path):
    trace = game()
    trace.atrace([(1, f"C|{PID}|draw_calls|640"), (1, f"C|{PID}|gpu_time|8")])
    names = "draw_calls", "gpu_time", "missed_frame_rate", "hitches_per_minute"
    found = judge(trace, tmp_path, dict.fromkeys(names, "2 * fps") | {"more": "gpu_time + 1"})
    assert [found[name]["value"] for name in (*names, "more")] == approx([120] * 4 + [121])
    assert metrics(tmp_path / "game.pftrace", DEVICE)["draw_calls"] == 640


@pytest.mark.parametrize("marked", [None, {"forest": (0, 10)}], ids=["whole", "marked"])
def test_a_counter_that_ends_early_gets_a_note(tmp_path, marked):
    trace = perfetto.generate(None, 10, perfetto.System(fps=60), scenes=marked)
    trace.process(PID, PACKAGE)
    trace.atrace([(2, f"C|{PID}|Stops|1"), (9, f"C|{PID}|Lasts|1")])
    budget = tmp_path / "budget.yaml"
    own = "{stops: {counter: Stops}, lasts: {counter: Lasts}}"
    budget.write_text(f"title: T\nmetrics: {own}\nbudgets: {{stops: 1, lasts: 1}}")
    capture = trace.write(tmp_path / "game.pftrace")
    told = gfxbudget("check", capture, "--budget", budget, "--device", DEVICE, expect=0).out
    assert "stops has no value after 2.0 s of the scene's 10.0 s" in told
    assert "lasts has" not in told


def test_a_counter_is_explained(tmp_path):
    budget = tmp_path / "budget.yaml"
    budget.write_text("title: T\nbudgets: {b: 1}\nmetrics: {b: {counter: Batches, summary: max}}")
    told = " ".join(gfxbudget("explain", "b", "--budget", budget, expect=0).out.split())
    assert "the max of the engine's counter 'Batches'" in told


def test_a_counter_is_gated_tuned_and_charted(tmp_path):
    history = History(tmp_path)
    history.budget |= {"metrics": {"heap": {"counter": "Heap", "unit": "MB"}}}
    history.budget |= {"budgets": {"heap": "900 MB"}}
    budget = history.budget_file

    def night(megabytes: int, expect: int = 0) -> dict:
        trace = game()
        trace.atrace([(1, f"C|{PID}|Heap|{megabytes}")])
        date, commit = history.next_night()
        judged = (trace.write(tmp_path / "game.pftrace"), "--budget", budget, "--device", DEVICE)
        recorded = ("--record", "--date", date, "--commit", commit, "--json", "-")
        return regression(history.run("check", *judged, *recorded, expect=expect).json, "heap")

    for megabytes in (199, 200, 201) * 4:
        night(megabytes)
    history.run("tune", "--budget", budget, "--write")
    limit, unit = yaml.safe_load(budget.read_text())["budgets"]["heap"].split()
    assert 201 < float(limit) < 240 and unit == "MB"

    last = [night(260, expect=1) for _ in range(5)][-1]
    assert last["verdict"] == "fail" and "30.0% above its baseline of 200 MB" in last["message"]
    history.run("trend", "--out", tmp_path / "trend")
    pages = [page.read_text() for page in (tmp_path / "trend").rglob("*.html")]
    assert any(all(part in page for part in ("<svg", "heap", "260 MB")) for page in pages)
