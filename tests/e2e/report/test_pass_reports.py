"""How every report shows render passes. All records here are generated."""

import json
import re
from pathlib import Path

import pytest

from rig import browser, passes
from rig.browser import Document
from rig.passes import COLOR, DRIVER, SHADOW_MAP, attachment, frame, render_pass
from rig.product import Outcome, gfxbudget
from rig.reports import HOSTILE, check, read_junit, read_markdown, write_host_run

BYTES = "attachment_bytes_per_frame"
MAIN = render_pass(label="main", draws=100, primitives=20_000)
HUD = render_pass(attachments=[attachment(load="load")], label="hud", fragments=2304)
BLUR = render_pass(320, 180, [COLOR], label="blur", draws=5, primitives=10)
SHADOW = render_pass(1024, 1024, [SHADOW_MAP], draws=75, primitives=28_800, fragments=0)
BEFORE = [frame(MAIN, BLUR, HUD)] * 4
# Of the 100 more draws, the shadow has 75, the main pass 30 and the blur -5.
AFTER = [frame(SHADOW, MAIN | {"draws": 130, "fragments": 3 * 640 * 360}, HUD)] * 4
NEW_SHADOW = "a new 1024x1024 depth pass adds 75 draws and 28,800 primitives"
CAVEAT = "do not predict a phone's time"


def judge(folder: Path, builds: dict, expect: int = 1, **keys: object) -> Outcome:
    write_host_run(folder / "run", **builds)
    variables = {"GITHUB_ACTIONS": "true"}
    return check(folder, None, expect=expect, env=variables, **keys)


def of_passes(limits: dict) -> dict:
    return {"forest": {"host": {"run": ["./game"]}, "passes": limits}}


def texts(out: Path, outcome: Outcome) -> dict[str, str]:
    lines = outcome.text.splitlines()
    return {
        "page": Document((out / "report.html").read_text()).text,
        "summary": read_markdown(out / "summary.md").text,
        "terminal": "\n".join(line for line in lines if not line.startswith("::")),
        "annotations": "\n".join(line for line in lines if line.startswith("::")),
        "junit": "\n".join(read_junit(out).itertext()),
    }


def pass_rows(out: Path) -> list[list[str]]:
    rows = re.findall(r'<tr class="(?:un)?blamed">(.*?)</tr>', (out / "report.html").read_text())
    return [re.findall(r"<td.*?</td>", row) for row in rows]


def words(markup: str) -> str:
    return " ".join(Document(markup.replace("<br>", " ")).text.split())


@pytest.fixture(scope="module")
def changed(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, Outcome]:
    folder = tmp_path_factory.mktemp("changed")
    budgets = {"draw_calls": 150, BYTES: "3 MB", "fps": "auto", "bandwidth": "5 GB/s"}
    scenes = of_passes({"*": {"overdraw": 2}})
    builds = {"baseline": BEFORE, "candidate": AFTER}
    return folder / "out", judge(folder, builds, budgets=budgets, scenes=scenes)


def test_json_has_the_passes_of_both_builds(changed):
    (result,) = json.loads((changed[0] / "result.json").read_text())["results"]
    shadow, main, hud = result["passes"]
    assert (shadow["name"], shadow["width"], shadow["height"]) == ("1024x1024 depth", 1024, 1024)
    assert shadow["metrics"][BYTES] == 1024 * 1024 * 2 and "before" not in shadow
    assert shadow["attachments"] == [{k: v for k, v in SHADOW_MAP.items() if k != "cleared"}]
    assert (main["before"]["metrics"]["overdraw"], main["metrics"]["overdraw"]) == (1, 3)
    assert hud["before"]["metrics"] == hud["metrics"]
    assert [gone["name"] for gone in result["vanished_passes"]] == ["blur"]
    assert DRIVER in result["counted_by"] and "baseline" in result["compared_with"]
    assert result["modelled_metrics"] == shadow["modelled_metrics"] == [BYTES]
    assert all(one.get("modelled", False) == (one["metric"] == BYTES) for one in result["checks"])
    assert {one.get("pass") for one in result["checks"]} == {None, "1024x1024 depth", "main", "hud"}


def assert_draws_are_blamed(blame: list[dict]) -> None:
    assert [(one["pass"], one["change"], one["share"]) for one in blame] == [
        ("1024x1024 depth", "appeared", 75),
        ("main", "grew", 30),
        ("blur", "vanished", -5),
    ]
    assert blame[0]["text"] == NEW_SHADOW


def test_every_report_names_the_blamed_passes_and_the_pass_of_a_check(changed):
    (result,) = json.loads((changed[0] / "result.json").read_text())["results"]
    assert_draws_are_blamed(result["checks"][0]["blame"])
    for name, text in texts(*changed).items():
        assert re.search(NEW_SHADOW.replace(" and", "(,| and)"), text), name
        assert re.search("75%(25)? of the change", text), name
        assert re.search("overdraw in (the pass )?'main'", text), name
    assert re.search(r"^FAIL +new +host +forest +main +overdraw +3 +max 2", changed[1].out, re.M)
    card = (changed[0] / "report.html").read_text().split("Each scene")[0]
    assert "The passes to blame 1024x1024 depth + new " + NEW_SHADOW.split(" 75")[0] in words(card)


def test_junit_has_a_stable_case_for_each_pass(changed, tmp_path):
    def cases(out: Path) -> dict[str, str]:
        return {case.get("name"): case[0].tag for case in read_junit(out).iter("testcase")}

    judge(tmp_path, {"candidate": BEFORE}, expect=0, scenes=of_passes({"*": {"overdraw": 2}}))
    good, bad = cases(tmp_path / "out"), cases(changed[0])
    assert (good["overdraw in 'main'"], bad["overdraw in 'main'"]) == ("system-out", "failure")
    assert good["overdraw in 'hud'"] == bad["overdraw in 'hud'"] == "system-out"


def test_the_table_shows_each_pass_before_and_after(changed):
    rows = {words(row[0]).split()[1]: row for row in pass_rows(changed[0])}
    shadow, main, blur, hud = (rows[name] for name in ("1024x1024", "main", "blur", "hud"))
    assert "+ new to blame 1024x1024 · depth DEPTH_COMPONENT16 (clear, store)" in words(shadow[0])
    assert "▲ grew" in words(main[0]) and "(clear, discard)" in words(main[0])
    assert "vanished" in words(blur[0]) and "to blame" not in words(blur[0])
    assert words(hud[0]) == "4 hud 640x360 · color RGBA8 (load, store)"
    figures = ["100 → 130", "20,000", "230,400 → 691,200", "1 → 3", "921.6 kB"]
    assert [words(cell) for cell in main[1:]] == figures
    assert [words(row[1]) for row in (shadow, blur, hud)] == ["none → 75", "5 → none", "10"]
    bars = [[bar["width"] for bar in Document(row[1]).find("rect")] for row in (shadow, main)]
    assert bars == [[f"{75 / 130:.1%}"], [f"{100 / 130:.1%}", "100.0%"]]


def test_the_model_is_always_labelled_and_the_method_is_told_once(changed):
    reports = texts(*changed)
    for name, text in reports.items():
        mentions = re.findall(f"(?<!metric: ){BYTES}(.{{0,10}})", text)  # but for entries to paste
        assert mentions and set(mentions) <= {" (a model)", " is a mode"}, name
    for name in ("page", "summary", "terminal"):
        assert reports[name].count(CAVEAT) == reports[name].count(DRIVER) == 1, name
        assert "model of a tile-based GPU" in reports[name]
    assert DRIVER in read_junit(changed[0]).find(".//property[@name='counted_by']").get("value")


def test_nothing_speaks_of_a_phone_or_of_seconds(changed):
    for name, text in texts(*changed).items():
        text = text.replace(CAVEAT, "").replace("cannot tell what it would be on a phone", "")
        found = re.search(r"phone|serial|throttl|bound unknown|\d s\b", text)
        assert not found, name


def test_a_timeline_counts_frames(tmp_path):
    frames = [frame(MAIN | {"draws": 300 if 5 <= n <= 8 else 100}) for n in range(1, 11)]
    outcome = judge(tmp_path, {"candidate": frames}, budgets={"draw_calls": 150})
    reports = texts(tmp_path / "out", outcome)
    for name in ("summary", "page"):
        assert "over the limit from frame 5 to frame 8" in reports[name]
    assert "frame 0246810" in reports["page"] and "The passes that cost most" in reports["page"]


def test_measure_and_diff_show_passes(tmp_path):
    old = passes.write(tmp_path / "old/forest.passes", BEFORE)
    new = passes.write(tmp_path / "new/forest.passes", AFTER)
    shown = gfxbudget("measure", new, "--device", "host", expect=0).out
    assert re.search(r"main +640x360 +130 +20,000 +691,200 +3 +921\.6 kB +color RGBA8", shown)
    assert "BYTES (A MODEL)" in shown and f"{BYTES} (a model)" in shown and CAVEAT in shown
    shown = gfxbudget("diff", old, new, "--device", "host").out
    assert f"75% of the change: {NEW_SHADOW}" in shown and f"{BYTES} (a model)" in shown
    changes = gfxbudget("diff", old, new, "--device", "host", "--json", "-").json["changes"]
    changes = {change["metric"]: change for change in changes}
    assert_draws_are_blamed(changes["draw_calls"]["blame"])
    assert changes[BYTES]["modelled"]


def test_an_unknown_count_is_not_shown_as_zero(tmp_path):
    builds = {"baseline": [frame(MAIN)], "candidate": [frame(MAIN | {"fragments": None})]}
    judge(tmp_path, builds, expect=0, budgets={"draw_calls": 150})
    ((name, _, _, fragments, overdraw, _),) = pass_rows(tmp_path / "out")
    assert words(fragments) == words(overdraw) == "unknown" and "shrank" not in name


def test_hundreds_of_passes_leave_the_blamed_one_in_sight(tmp_path):
    before = [render_pass(label=f"layer {n}", draws=1000 - n) for n in range(500)]
    after = [*before[:-1], before[-1] | {"draws": 502}]
    builds = {"baseline": [frame(*before)], "candidate": [frame(*after)]}
    budgets = {"draw_calls": sum(one["draws"] for one in before)}
    judge(tmp_path, builds, budgets=budgets, scenes=of_passes({"*": {"overdraw": 2}}))
    rows, page = pass_rows(tmp_path / "out"), (tmp_path / "out/report.html").read_text()
    assert words(rows[19][0]).startswith("500 layer 499 ▲ grew to blame") and len(rows) == 200
    assert "480 more, which" in page and "the other 300" in page and len(page) < 400_000
    assert (
        len(json.loads((tmp_path / "out/result.json").read_text())["results"][0]["passes"]) == 500
    )
    assert "and 460 more passes" in gfxbudget("measure", tmp_path / "run", expect=0).out


def test_only_the_largest_shares_are_named(tmp_path):
    before = [render_pass(label=name) for name in "abc"]
    after = [
        render_pass(label=name, draws=draws) for name, draws in [("a", 50), ("b", 40), ("c", 30)]
    ]
    after += [render_pass(label="d", draws=6), render_pass(label="e", draws=4)]
    builds = {"baseline": [frame(*before)], "candidate": [frame(*after)]}
    outcome = judge(tmp_path, builds, budgets={"draw_calls": 30})
    reports = texts(tmp_path / "out", outcome)
    assert "'a' (grew) 40%, 'b' (grew) 30%, 'c' (grew) 20%, and 2 more passes" in reports["summary"]
    for name, text in reports.items():
        assert "and 2 more passes" in text and "'d'" not in text, name


def test_hostile_labels_stay_text_and_fit_a_phone(tmp_path):
    def report(folder: Path, labels: list[str]) -> Outcome:
        heavy = [render_pass(label=label, draws=90 - 9 * n) for n, label in enumerate(labels)]
        builds = {"baseline": [frame(HUD)], "candidate": [frame(*heavy, HUD)]}
        scenes = of_passes({"*": {"draw_calls": 20}})
        return judge(folder, builds, budgets={"draw_calls": 20}, scenes=scenes)

    labels = [f"::error::{HOSTILE}", "W" * 200, "a\x01", "a\x02", "a\ufffe", "a\uffff"]
    tame, hostile = report(tmp_path / "tame", list("abcdef")), report(tmp_path / "bad", labels)
    out = tmp_path / "bad/out"
    shown = re.sub("[\x1b\u202e]", "\ufffd", labels[0]).replace("\n", " ")

    (result,) = json.loads((out / "result.json").read_text())["results"]
    names = [shown, labels[1], "a\ufffd", "a\ufffd #2", *labels[4:], "hud"]
    assert [one["name"] for one in result["passes"]] == names
    reports = texts(out, hostile)
    assert all(shown in reports[name] for name in ("page", "summary", "junit"))
    for name, read in {
        "report.html": lambda path: Document(path.read_text()),
        "summary.md": read_markdown,
    }.items():
        assert [(tag, *keys) for tag, keys in read(out / name).elements] == [
            (tag, *keys) for tag, keys in read(tmp_path / "tame/out" / name).elements
        ]
    assert len(hostile.text.splitlines()) == len(tame.text.splitlines())
    variables = {"GITHUB_ACTIONS": "true"}
    other = passes.write(tmp_path / "forest.passes", [frame(HUD)])
    log = reports["terminal"] + gfxbudget("measure", out / "../run", env=variables).text
    log += gfxbudget("diff", other, out / "../run", "--device", "host", env=variables).text
    assert not re.search(r"^\s*::(?! )|##\[|[\x01\x1b\u202e]", log, re.M)
    *findings, rest = reports["annotations"].splitlines()
    assert all(line.startswith("::error file=") for line in findings) and "5 more errors" in rest

    seen = browser.visit(out, "report.html", size=browser.PHONE)
    assert seen.overflow == 0 and not seen.violations and not seen.missing


def test_a_label_that_is_no_utf8_leaves_every_report_valid(tmp_path):
    run = write_host_run(tmp_path / "run", candidate=[frame(MAIN | {"label": "caf?"})])
    for record in run.glob("*.passes"):
        record.write_bytes(record.read_bytes().replace(b"caf?", b"caf\xe9"))
    scenes = of_passes({"*": {"draw_calls": 20}})
    outcome = check(tmp_path, None, expect=1, env={"GITHUB_ACTIONS": "true"}, scenes=scenes)
    assert all("caf\ufffd" in text for text in texts(tmp_path / "out", outcome).values())
    (result,) = json.loads((tmp_path / "out/result.json").read_text())["results"]
    assert result["passes"][0]["name"] == "caf\ufffd"


def test_the_browser_rig_notices_an_overflow(tmp_path):
    (tmp_path / "page.html").write_text("<!DOCTYPE html><p>" + "W" * 200)
    assert browser.visit(tmp_path, "page.html", size=browser.PHONE).overflow > 0
