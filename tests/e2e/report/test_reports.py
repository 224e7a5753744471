"""What junit.xml, summary.md, report.html and the terminal say, on every outcome."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest

from rig import browser, needs
from rig.browser import Document
from rig.perfetto import System
from rig.product import CHECKED, Outcome, environment, gfxbudget
from rig.reports import (
    FILES,
    HOSTILE,
    Input,
    check,
    read_junit,
    read_markdown,
    steady,
    write_night,
    write_run,
)
from rig.workload import ADRENO, Workload

PLAIN = steady(Workload())  # its overdraw is 1.608
HEAVY = steady(Workload(fragments=1125e6))  # and this one's 3


@pytest.fixture(scope="module")
def night(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, Outcome]:
    folder = tmp_path_factory.mktemp("night")
    write_night(folder)
    arguments = "check", "run", "--budget", "skyforge.yaml", "--out", "out"
    return folder / "out", gfxbudget(*arguments, cwd=folder, expect=1)


def cases(folder: Path) -> dict[str, str]:
    """What each case holds, by its full name."""
    return {
        f"{case.get('classname')}/{case.get('name')}": case[0].tag
        for case in read_junit(folder).iter("testcase")
    }


@pytest.mark.parametrize(
    ("item", "budget", "code", "verdict", "element"),
    [
        (Input("a", "b", PLAIN), {}, 0, "pass", "system-out"),
        (Input("a", "b", PLAIN), {"budgets": {"overdraw": {"warn": 1.5}}}, 0, "warn", "system-out"),
        (Input("a", "b", HEAVY), {}, 1, "fail", "failure"),
        (Input("a", "b", PLAIN, error="lost"), {}, 3, "error", "error"),
        (Input("a", "b", steady(Workload().scaled(0))), {}, 3, "error", "error"),
        (Input("a", "b", steady(ADRENO)), {}, 3, "error", "skipped"),
        (Input("a", "b", HEAVY), {"quarantine": [{"device": "a"}]}, 0, "warn", "skipped"),
    ],
)
def test_every_outcome_has_valid_reports(tmp_path, item, budget, code, verdict, element):
    outcome = check(tmp_path, [item], expect=code, **budget)
    out = tmp_path / "out"
    assert cases(out)["a.b/overdraw"] == element
    assert ("error" in cases(out).values()) == (code == 3)
    assert json.loads((out / "result.json").read_text())["verdict"] == verdict
    for text in (outcome.out, (out / "summary.md").read_text(), (out / "report.html").read_text()):
        assert f"{verdict.upper()} Skyforge: " in text


def test_a_missing_shard_is_a_junit_error(tmp_path):
    path = write_run(tmp_path / "run", [Input("a", "b", PLAIN)]) / "manifest.json"
    manifest = json.loads(path.read_text())
    plan = manifest["plan"]
    plan["shard_count"] = 2
    plan["jobs"].append(plan["jobs"][0] | {"shard": 2})
    plan["jobs"][1]["scene"] = plan["jobs"][0]["scene"] | {"name": "c"}
    path.write_text(json.dumps(manifest))
    check(tmp_path, None, expect=3)
    assert "shard" in next(read_junit(tmp_path / "out").iter("error")).get("message")


def test_the_real_export_fails_twice_and_says_why(tmp_path):
    limits = "  bandwidth: 2.9 GB/s\n  overdraw: 2.5\n  visible_rate: {min: 40%}\n"
    (tmp_path / "b.yaml").write_text(f"title: Real\nbudgets:\n{limits}")
    capture = needs.shared("data/captures/mali-g76-galaxy-s10.csv")
    flags = "--budget", "b.yaml", "--device", "galaxy-s10", "--out", "."
    gfxbudget("check", capture, *flags, cwd=tmp_path, expect=1)
    bandwidth, visible = read_junit(tmp_path).iter("failure")
    assert re.search(r"2\.93 GB/s.*1%.*over.*2\.9 GB/s \(b\.yaml:3\)", bandwidth.get("message"))
    assert visible.text.startswith(visible.get("message"))
    assert "vertex-bound" in visible.text and "LOD" in visible.text


def test_case_names_hold_no_figures_and_never_collide(tmp_path):
    names = ["v1.2", "v1_2", "two\nlines", "two lines"]
    for build, work, code in (("good", PLAIN, 0), ("bad", HEAVY, 1)):
        check(tmp_path / build, [Input("a.b", name, work) for name in names], expect=code)
    good, bad = cases(tmp_path / "good/out"), cases(tmp_path / "bad/out")
    assert list(good) == list(bad) and len(good) == len(names)
    assert all(name.count(".") == 1 for name in good)


def test_the_table_is_worst_first(night):
    rows = [re.split(r"  +", line) for line in night[1].out.splitlines()[1:7]]
    assert [row[:4] for row in rows] == [
        ["FAIL", "oppo-r15", "market", "fps"],
        ["FAIL", "oppo-r15", "forest", "overdraw"],
        ["ERROR", "xiaomi-10", "market", "capture"],
        ["WARN", "oppo-r15", "forest", "gpu_load"],
        ["WARN", "pixel-6", "forest", "overdraw"],
        ["PASS", "xiaomi-10", "forest", "gpu_load"],  # not fps, which is at its cap everywhere
    ]
    assert rows[0][4:] == ["44", "min 57.14", "23% under", "CPU-bound"]
    assert rows[2][4:] == ["not measured"]
    assert rows[3][5] == "warn 85%" and rows[3][6].endswith("% over")


def test_columns_line_up_with_wide_letters(tmp_path):
    inputs = [Input("a", "森林", PLAIN), Input("phone", "cafe\u0301 at night", HEAVY)]
    head, *rows = check(tmp_path, inputs, expect=1).out.splitlines()[:3]

    def width(text: str) -> int:
        spacing = (letter for letter in text if not unicodedata.combining(letter))
        return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in spacing)

    assert {width(row[: row.index("overdraw")]) for row in rows} == {head.index("CHECK")}
    assert {width(row[: row.index("max 2") + 5]) for row in rows} == {head.index("LIMIT") + 5}


def test_a_near_miss_shows_enough_digits(tmp_path):
    row = check(tmp_path, [Input("a", "b", PLAIN)], expect=1, budgets={"overdraw": 1.6079}).out
    assert re.search(r"1\.608 +max 1\.6079 +<0\.1% over", row)


def on_terminal(folder: Path, **variables: str) -> str:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 80, 0, 0))
    command = [CHECKED, "check", "run", "--budget", "budget.yaml"]
    shown = b""
    with subprocess.Popen(command, cwd=folder, stdout=theirs, env=environment(variables)):
        os.close(theirs)
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def test_colour_and_wrapping_are_for_terminals_only(tmp_path):
    piped = check(tmp_path, [Input("a", "b", HEAVY)], expect=1).out
    assert "\x1b" not in piped and max(map(len, piped.splitlines())) > 80
    coloured, plain = on_terminal(tmp_path), on_terminal(tmp_path, NO_COLOR="1")
    assert "\x1b[1;31mFAIL\x1b[0m" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == plain == on_terminal(tmp_path, TERM="dumb")
    assert max(map(len, plain.splitlines())) <= 80


def test_the_summary_is_a_table_of_problems_and_a_matrix(night):
    page = read_markdown(night[0] / "summary.md")
    assert len(page.find("table")) == 2 and len(page.find("tr")) == (1 + 5) + (1 + 3)
    assert "over the limit from 4 s to 8 s; skyforge.yaml:5" in page.text
    assert "Why forest fails on oppo-r15" in page.text and "std::sort<Agent*>" in page.text
    assert "overdraw on xiaomi-10" in page.text and "overdraw_per_screen_pixel" in page.text


def test_several_overruns_are_summed_up_with_the_worst(tmp_path):
    overdraws = [1, 3, 1, 1, 1, 1, 9, 1, 4, 1]  # each for 0.1 s
    work = [Workload(fragments=375e6 * overdraw) for overdraw in overdraws]
    check(tmp_path, [Input("a", "b", work)], expect=1)
    summary = (tmp_path / "out/summary.md").read_text()
    assert "over the limit for 30% of the scene, worst at 0.6 s" in summary


def test_the_summary_always_fits_a_comment_on_github(tmp_path):
    inputs = [Input("a", f"{number} " + "long " * 800, PLAIN, error="lost") for number in range(20)]
    check(tmp_path, inputs, expect=3)
    summary = (tmp_path / "out/summary.md").read_text()
    assert len(summary) <= 65536 and summary.endswith("ERROR. The rest is in report.html.\n")


def test_the_page_shows_when_a_scene_went_over(night):
    markup = (night[0] / "report.html").read_text()
    figure = re.search(r"overdraw</b> over the limit from 4 s to 8 s.*?</svg>", markup, re.S)[0]
    ticks = {label: int(x) for x, label in re.findall(r'<text x="(\d+)"[^>]*>(\d+ s)<', figure)}
    (excess,) = (
        path["d"] for path in Document(figure).find("path") if path.get("class") == "excess"
    )
    across = [float(x) for x in re.findall(r"[ML]([\d.]+)", excess)]
    assert (across[0], across[-1]) == pytest.approx((ticks["4 s"], ticks["8 s"]), abs=3)
    assert "max 2.5" in figure and "warn 2" in figure
    assert (
        "bandwidth passes overall, but is over the limit from 4 s to 8 s" in Document(markup).text
    )


def test_the_formula_of_an_own_metric_is_set_apart_from_its_place(tmp_path):
    own = {"doubled": {"formula": "2 * overdraw", "worse": "higher"}}
    inputs = [Input("oppo-r15", "forest", steady(Workload()))]
    check(tmp_path, inputs, expect=1, metrics=own, budgets={"doubled": 1})
    assert "2 * overdraw. Set in budget.yaml:" in (tmp_path / "out/report.html").read_text()


def test_the_page_needs_nothing_that_jenkins_blocks(night):
    seen = browser.visit(night[0], "report.html", size=(1280, 3000))
    assert not seen.violations and not seen.missing
    assert {"/gfxbudget.css", "/screenshots/oppo-r15/market.png"} <= set(seen.served)
    page = Document(seen.dom)
    for text in ("Fix first", "Crowd::FindPaths", "Diagnosis: fragment-bound", "36% left"):
        assert text in page.text
    ids = {attributes.get("id") for _, attributes in page.elements}
    links = [link["href"] for link in page.find("a")]
    assert sum(link[1:] in ids for link in links) == 1 + 2 + 3 + 9  # error, cards, devices, matrix
    assert all(link[1:] in ids or (night[0] / link).is_file() for link in links)
    cells = re.findall(r'<td class="(\w+)" bgcolor.*?&nbsp;(\w+)', seen.dom)
    assert " ".join(word for _, word in cells) == "PASS PASS PASS FAIL WARN PASS FAIL PASS ERROR"
    assert all(colour == word.lower() for colour, word in cells)


def test_a_large_run_has_a_dense_matrix_that_leads_to_every_scene(tmp_path):
    places = [(f"phone-{device}", f"level {scene}") for device in range(9) for scene in range(6)]
    inputs = [Input(*place, PLAIN[:2], System()) for place in places[:-1]]
    outcome = check(tmp_path, [*inputs, Input(*places[-1], HEAVY)], expect=1)
    assert "14 more checks passed" in outcome.out
    front = Document((tmp_path / "out/report.html").read_text())
    assert [b["title"] for b in front.find("b") if "title" in b][-1] == "FAIL: overdraw 50% over"
    own = [link["href"] for link in front.find("a") if link["href"].endswith(".html")]
    assert len(set(own)) == len(places) - 50
    for path in (tmp_path / "out" / link for link in own):
        page = Document(path.read_text())
        assert "on phone-8" in page.text and "1.608" in page.text
        targets = [element["href"] for element in page.find("a") + page.find("link")]
        assert len(targets) == 3 and all((path.parent / target).is_file() for target in targets)


def test_the_browser_rig_notices_what_jenkins_blocks(tmp_path):
    (tmp_path / "page.html").write_text('<p style="color: red">red</p>')
    assert browser.visit(tmp_path, "page.html").violations


def test_a_regression_shows_its_baseline_and_the_entry_to_accept(tmp_path):
    rows = "".join(f"2026-02-{day:02},c{day},a,b,overdraw,1.608\n" for day in range(1, 21))
    rows += "".join(f"2026-02-{day},c{day},a,b,overdraw,3\n" for day in range(21, 24))
    (tmp_path / "h.csv").write_text("date,commit,device,scene,metric,value\n" + rows)
    gfxbudget("history", "import", "h.csv", "--history", "h.db", cwd=tmp_path, expect=0)
    inputs, watched = [Input("a", "b", HEAVY)], {"overdraw": "watch"}
    outcome = check(tmp_path, inputs, "--history", "h.db", expect=1, budgets=watched)
    out = tmp_path / "out"
    assert cases(out)["a.b/overdraw regression"] == "failure"
    checks = json.loads((out / "result.json").read_text())["results"][0]["checks"]
    (entry,) = (one["accept"] for one in checks if "accept" in one)
    page, summary = Document((out / "report.html").read_text()), read_markdown(out / "summary.md")
    for text in (outcome.out, page.text, summary.text):
        assert "baseline 1.608" in text and "+86.6%" in text and entry in text
    assert entry in next(read_junit(out).iter("failure")).text


def test_a_steady_figure_has_its_baseline_in_its_budgets_row(tmp_path):
    flags = "--history", "h.db", "--record", "--date"
    first = check(tmp_path, [Input("a", "b", PLAIN)], *flags, "2026-02-01", expect=0)
    assert "SKIP" not in first.out and "too little history" in first.out
    for day in range(2, 8):
        check(tmp_path, None, *flags, f"2026-02-0{day}", expect=0)
    page = Document((tmp_path / "out/report.html").read_text())
    assert len(page.find("tr")) == 2 and re.search(r"History: .*baseline.* 1\.6", page.text)


def test_hostile_names_stay_text_in_every_format(tmp_path):
    def report(folder: Path, name: str) -> Outcome:
        system = System(fps=40, threads={"main": 0.99}, functions={f"f{name}": 9})
        inputs = [Input(f"d{name}", f"s{name}", HEAVY, system), Input("x", f"s{name}", PLAIN)]
        inputs.append(Input("y", f"s{name}", PLAIN, error=f"e{name}"))
        variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": folder / "step.md"}
        keys = {"title": f"t{name}", "quarantine": [{"device": "y", "reason": f"q{name}"}]}
        flags = "--branch", f"b{name}", "--commit", f"c{name}"
        return check(folder, inputs, *flags, expect=1, env=variables, **keys)

    tame, hostile = report(tmp_path / "tame", "name"), report(tmp_path / "hostile", HOSTILE)
    out, shown = tmp_path / "hostile/out", re.sub("[\x1b\u202e]", "\ufffd", HOSTILE)
    shown = shown.replace("\n", " ")

    result = json.loads((out / "result.json").read_text())
    assert (result["title"], result["results"][0]["scene"]) == (f"t{HOSTILE}", f"s{HOSTILE}")
    failure = next(read_junit(out).iter("failure"))
    assert f"f{shown}" in failure.text and read_junit(out).get("name") == f"t{shown}"

    for name, read in {
        "report.html": lambda path: Document(path.read_text()),
        "summary.md": read_markdown,
        "../step.md": read_markdown,
    }.items():
        page, twin = read(out / name), read(tmp_path / "tame/out" / name)
        assert [(tag, *keys) for tag, keys in page.elements] == [
            (tag, *keys) for tag, keys in twin.elements
        ]
        assert all(letter + shown in page.text for letter in "tdsfqc")
    assert not re.search(r"@h|#1|:tada:|://", (out / "summary.md").read_text())

    lines = hostile.text.splitlines()
    assert len(lines) == len(tame.text.splitlines()) and not re.search("[\x1b\u202e]", hostile.text)
    (command,) = (line for line in lines if line.lstrip().startswith("::"))
    assert not any("##[" in line for line in lines if line != command)
    assert re.fullmatch(r"::error file=budget\.yaml,line=\d+,title=[^:,]*%250A[^:,]*::.*", command)


def test_a_report_of_another_folder_carries_its_screenshots(night):
    images = Document((night[0] / "report.html").read_text()).find("img")
    assert len(images) == 8
    assert all((night[0] / image["src"]).read_bytes().startswith(b"\x89PNG") for image in images)
    assert {*FILES, "gfxbudget.css", "screenshots"} == {path.name for path in night[0].iterdir()}
