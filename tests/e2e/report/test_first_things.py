"""Whether the page, the terminal and summary.md lead the eye to the right thing."""

import json
import re
from pathlib import Path

import pytest

from rig import browser, passes, perfetto
from rig.browser import Document
from rig.history import History
from rig.history import steady as nights
from rig.perfetto import System
from rig.perfetto_packets import PACKAGE, PID, TRACK_EVENTS, Trace
from rig.product import Outcome, gfxbudget
from rig.protobuf import message, number
from rig.protobuf import text as text_field
from rig.reports import Input, check, lively, read_markdown, steady, write_host_run
from rig.workload import Workload

LOST = "the phone was lost while recording"


def overdrawn(overdraw: float) -> list[Workload]:
    return steady(Workload(fragments=375e6 * overdraw), 0.3)


def texts(folder: Path, outcome: Outcome) -> tuple[str, str, str]:
    """The page down to its matrix or first scene, the terminal, and the summary."""
    page = Document((folder / "out/report.html").read_text().split("<body>")[1]).text
    top = re.split("Scenes and devices|Each scene, worst", page)[0]
    return top, outcome.out, read_markdown(folder / "out/summary.md").text


def check_capture(
    folder: Path, budgets: str, *flags: object, expect: int = 1, capture: str = "forest.pftrace"
) -> Outcome:
    (folder / "b.yaml").write_text(f"title: Skyforge\nbudgets: {{{budgets}}}\n")
    arguments = "check", capture, "--budget", "b.yaml", "--device", "oppo-r15"
    return gfxbudget(*arguments, "--out", "out", *flags, cwd=folder, expect=expect)


def drawn_past_the_limit(folder: Path) -> bool:
    paths = Document((folder / "out/report.html").read_text()).find("path")
    return any(path.get("class") == "excess" for path in paths)


@pytest.fixture(scope="module")
def regressed(tmp_path_factory: pytest.TempPathFactory) -> tuple[str, str, str]:
    """Since the commit `bad`, 21 scenes are up by 8% and the last by 55%."""
    folder = tmp_path_factory.mktemp("regressed")
    levels = {f"mild{n}": 1.08 for n in range(21)} | {"steep": 1.55}
    history = History(folder)
    rows = []
    for night, value in enumerate([*nights(1, 20), None, None]):
        date, commit = history.next_night()[0], "bad" if value is None else f"good{night}"
        rows += [(date, commit, "a", s, "overdraw", value or up) for s, up in levels.items()]
    history.load(history.table(rows))
    inputs = [Input("a", "near", overdrawn(2.002))]
    inputs += [Input("a", scene, overdrawn(level)) for scene, level in levels.items()]
    flags = "--history", history.path, "--date", history.next_night()[0], "--commit", "head"
    return texts(folder, check(folder, inputs, *flags, expect=1))


def test_the_largest_regression_is_first_and_a_near_miss_last(regressed):
    for text in regressed:
        scenes = re.findall(r"\b(steep|mild|near)", text)
        assert scenes[0] == "steep" and "mild" in scenes
    assert re.findall(r"^FAIL +\w* +a +(\w+)", regressed[1], re.M)[-1] == "near"


def test_a_regression_is_called_one_and_has_its_last_good_commit(regressed):
    assert "overdraw is 1.55 (baseline 1), a regression of +55.0%" in regressed[0]
    assert "gfxbudget bisect --good good19 --bad bad" in regressed[0]
    for text in regressed:
        assert "regression" in text and "last good commit good19" in text.lower()


def test_a_budget_of_zero_is_ordered_like_one_missed_by_its_whole_size(tmp_path):
    limits = {"overdraw": 2, "bandwidth": "0 B/s", "gpu_load": "10%"}
    table = check(tmp_path, [Input("a", "b", overdrawn(3))], expect=1, budgets=limits).out
    assert re.findall(r"^FAIL +a +b +(\w+)", table, re.M) == ["gpu_load", "bandwidth", "overdraw"]


@pytest.mark.parametrize(
    ("budget", "flags", "expect"),
    [
        ("frame_time.max: 34 ms", (), 1),
        ("frame_time.max: 34 ms", ("--from", 10), 1),
        ("frame_time.max: {max: 34 ms, from: 5 s}", (), 1),
        ("frame_time.max: {warn: 34 ms}", (), 0),
    ],
)
def test_one_long_frame_crosses_the_limit_and_has_its_time(tmp_path, budget, flags, expect):
    trace = Trace()
    trace.snapshot()
    for frame in range(30 * 60 + 1):
        if frame not in (703, 704):  # so the one from 11.7 s lasts 50 ms
            trace.frame(frame / 60)
    trace.write(tmp_path / "forest.pftrace")
    for text in texts(tmp_path, check_capture(tmp_path, budget, *flags, expect=expect)):
        assert "briefly, worst at 11.7 s" in text
    assert drawn_past_the_limit(tmp_path) == (expect == 1)


@pytest.mark.parametrize(
    ("budget", "burst"), [("overdraw.p99: 3", 4), ("overdraw.min: {min: 1.5}", 1)]
)
def test_a_statistic_of_counters_is_drawn_without_averaging(tmp_path, budget, burst):
    """Steps are 0.4 s here, whose means are 2.5 and 1.75."""
    usual, odd = (Workload(fragments=375e6 * overdraw) for overdraw in (2, burst))
    phases = [(usual, 2.1), (odd, 0.1), (usual, 3.8)] * 10
    perfetto.write(tmp_path / "forest.pftrace", phases, period=0.1)
    for text in texts(tmp_path, check_capture(tmp_path, budget)):
        assert re.search(r"the limit in 10 places, worst at \d+\.1 s", text)
    assert drawn_past_the_limit(tmp_path)


# The first frame is partial and left out, so frame 581 starts at 11.6 s.
UNREAL_LOG = ["EVENTS,RHI/DrawCalls,FrameTime,GPUTime"]
UNREAL_LOG += [f",{900 if frame == 581 else 100},20.0,8.5" for frame in range(1500)]
OVR_LOG = ["Time Stamp,average_frame_rate,gpu_utilization_percentage"]
OVR_LOG += [f"{end * 1000},72,{95 if end == 301 else 40}" for end in range(1, 601)]


@pytest.mark.parametrize(
    ("rows", "budget", "time"),
    [(UNREAL_LOG, "draw_calls.max: 500", 11.6), (OVR_LOG, "gpu_load.max: 90%", 300)],
)
def test_a_peak_in_a_log_has_its_time(tmp_path, rows, budget, time):
    (tmp_path / "forest.csv").write_text("\n".join(rows) + "\n")
    outcome = check_capture(tmp_path, budget, capture="forest.csv")
    assert f"briefly, worst at {time} s" in outcome.out and drawn_past_the_limit(tmp_path)


def test_a_peak_of_an_engines_counter_has_its_time(tmp_path):
    trace = perfetto.generate(None, 3, System(fps=60))
    track = message(60, number(1, 7), text_field(2, "DrawCalls"), number(5, 6), message(8))
    trace.packet(message(60, number(1, 6), message(3, number(1, PID))), sequence=TRACK_EVENTS)
    trace.packet(track, sequence=TRACK_EVENTS)
    for frame in range(180):
        event = message(11, number(9, 4), number(11, 7), number(30, 900 if frame == 103 else 100))
        trace.packet(event, time=frame / 60, sequence=TRACK_EVENTS)
    trace.process(PID, PACKAGE)
    trace.write(tmp_path / "forest.pftrace")
    outcome = check_capture(tmp_path, "draw_calls.max: 500")
    assert "briefly, worst at 1.7 s" in outcome.out and drawn_past_the_limit(tmp_path)


def test_the_worst_frame_on_the_host_is_named(tmp_path):
    def frame(draws: int) -> dict:
        return passes.frame(passes.render_pass(draws=draws))

    write_host_run(tmp_path / "run", candidate=[frame(10 + 30 * (n == 301)) for n in range(1, 601)])
    outcome = check(tmp_path, None, expect=1, budgets={"draw_calls.max": 30})
    page = Document((tmp_path / "out/report.html").read_text()).text
    for text in page, *texts(tmp_path, outcome)[1:]:
        assert "over the limit briefly, worst at frame 301" in text
    assert drawn_past_the_limit(tmp_path)


@pytest.mark.parametrize(("scenes", "start"), [(None, 14), ({"forest": (3, 20)}, 11)])
def test_times_count_from_the_scenes_start_whatever_from_leaves_out(tmp_path, scenes, start):
    phases = [(work, 0.1) for work in lively(Workload(), 20, burst=(14, 18))]
    perfetto.write(tmp_path / "forest.pftrace", phases, period=0.1, scenes=scenes)
    for text in texts(tmp_path, check_capture(tmp_path, "overdraw: 2", "--from", 10)):
        assert f"over the limit from {start} s to {start + 4} s" in text


def test_the_first_advice_is_for_the_budget_that_fails(tmp_path):
    limits = {"overdraw": 2, "bandwidth": "2 GB/s"}
    outcome = check(tmp_path, [Input("a", "b", steady(Workload()))], expect=1, budgets=limits)
    (result,) = json.loads((tmp_path / "out/result.json").read_text())["results"]
    assert result["diagnosis"]["bound"] == "fragment"
    for text in texts(tmp_path, outcome):
        assert "Use ASTC and mipmaps" in text.split("Cut overdraw")[0]
    assert "Cut overdraw" not in texts(tmp_path, outcome)[0]


@pytest.mark.parametrize(
    ("draws", "overdraw", "title"), [(100, 7.9, "Batch tiny draws"), (990, 2, "Cut overdraw")]
)
def test_on_the_host_too_the_first_advice_is_for_the_worst_miss(tmp_path, draws, overdraw, title):
    heavy = passes.render_pass(draws=1000, fragments=8 * 640 * 360)
    write_host_run(tmp_path / "run", candidate=[passes.frame(heavy)] * 2)
    limits = {"draw_calls": draws, "overdraw": overdraw}
    assert f"1. {title}" in check(tmp_path, None, expect=1, budgets=limits).out


def test_a_slow_scene_still_starts_with_the_fix_for_its_bound(tmp_path):
    inputs = [Input("a", "b", steady(Workload()), System(fps=30))]
    outcome = check(tmp_path, inputs, expect=1, budgets={"fps": 55, "bandwidth": "3 GB/s"})
    assert "1. Cut overdraw" in outcome.out
    page = Document((tmp_path / "out/report.html").read_text()).text
    assert "To improve it: Use ASTC and mipmaps" in page


@pytest.fixture(scope="module")
def farm(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, Outcome]:
    """Six of seven scenes fail on five phones, and a sixth phone is lost."""
    folder = tmp_path_factory.mktemp("farm")
    inputs = [
        Input(f"p{phone}", f"s{scene}", overdrawn(3 + phone / 10 if scene else 1))
        for scene in range(7)
        for phone in range(5)
    ]
    inputs += [Input("gone", f"s{scene}", overdrawn(1), error=LOST) for scene in range(7)]
    return folder, check(folder, inputs, expect=1, budgets={"overdraw": 2, "bandwidth": "9 GB/s"})


def test_a_lost_phone_comes_before_the_failures(farm):
    page, terminal, summary = texts(*farm)
    line = f"7 scenes on gone: {LOST}"
    assert page.index(line) < page.index("s1") and summary.index(line) < summary.index("s1")
    assert line in "".join(terminal.splitlines()[-4:])


def test_a_scene_that_fails_on_five_devices_is_told_once(farm):
    page, terminal, summary = texts(*farm)
    assert re.findall(r"(s\d) on 5 devices", page) == ["s1", "s2", "s3", "s4", "s5"]
    assert page.count("On p4, and also on p3, p2, p1, p0") == 5
    assert summary.count("p4 (also on p3, p2, p1, p0)") == 6
    assert re.findall(r"Why (s\d) fails", summary) == ["s1", "s2", "s3"]
    assert terminal.count("1. Cut overdraw") == 6


def test_scenes_devices_and_checks_are_counted_apart(farm):
    for text in texts(*farm):
        assert "6 of 7 scenes failed on 5 devices; 7 scenes on gone not measured" in text
        assert re.search(r"[Cc]hecks: 30 failed, 40 passed(?!,)", text)


@pytest.mark.parametrize(("limit", "shown"), [({"min": 200}, {"28%", "29%"}), (142.5, {"0.35%"})])
def test_one_miss_has_one_figure(tmp_path, limit, shown):
    """143 is 28.5% under 200, which may be rounded either way."""
    write_host_run(tmp_path / "run", candidate=[passes.frame(passes.render_pass(draws=143))] * 2)
    reports = " ".join(
        texts(tmp_path, check(tmp_path, None, expect=1, budgets={"draw_calls": limit}))
    )
    figures = re.findall(r"([\d.]+%)\)? (?:under|over)", reports)
    assert figures == [figures[0]] * 4 and figures[0] in shown


@pytest.mark.parametrize("devices", [3, 8, 12])
def test_a_matrix_of_many_devices_fits_a_phone(tmp_path, devices):
    inputs = [Input(f"phone-{n}", "harbour_at_night", overdrawn(3 - n / 6)) for n in range(devices)]
    check(tmp_path, inputs, expect=1)
    assert browser.visit(tmp_path / "out", "report.html", size=browser.PHONE).overflow == 0


@pytest.mark.parametrize("dark", [False, True])
def test_the_page_fits_a_phone_and_is_legible_in_both_themes(tmp_path, dark):
    inputs = [Input("a", name, overdrawn(level)) for name, level in {"b": 3, "c": 1.9}.items()]
    inputs += [Input("a", "d" * 90, overdrawn(1)), Input("a", "e", overdrawn(1), error=LOST)]
    inputs += [Input("a", "f", overdrawn(1))]
    reason = "The battery is swollen, see https://tickets.example.com/" + "x" * 90
    keys = {"quarantine": [{"scene": "f", "reason": reason}]}
    check(tmp_path, inputs, expect=1, budgets={"overdraw": {"max": 2, "warn": 1.8}}, **keys)
    seen = browser.visit(tmp_path / "out", "report.html", size=browser.PHONE, dark=dark)
    assert not seen.violations and seen.overflow == 0
    assert (seen.brightness < 0.1) == dark and seen.contrast >= 4.5
