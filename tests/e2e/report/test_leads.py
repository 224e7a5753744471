"""Where a failure points: what else moved, both screenshots, the commits and the bisect command."""

import json
import re
import subprocess

import pytest

from rig import passes
from rig.history import COLUMNS, History, regression, steady, with_overdraw
from rig.host_history import HostHistory, world
from rig.product import gfxbudget
from rig.reports import (
    Input,
    check,
    edit_manifest,
    picture,
    read_junit,
    write_comparison,
    write_host_run,
    write_run,
)
from rig.reports import steady as held
from rig.workload import Workload

USUAL = Workload()
REPOSITORY = "https://github.com/studio/skyforge"
TEXTURES = USUAL.read_bytes * USUAL.texture_share


def with_more_textures(factor: float) -> Workload:
    """All other traffic stays as it is."""
    added = TEXTURES * (factor - 1)
    traffic = USUAL.traffic + added
    return USUAL.but(
        traffic=traffic,
        write_share=USUAL.traffic * USUAL.write_share / traffic,
        texture_share=(TEXTURES + added) / (USUAL.read_bytes + added),
    )


def write_pair(folder, after=None, **marks):
    sides = (
        Input("r15", "forest", held(work)) for work in (after or with_more_textures(1.62), USUAL)
    )
    return write_comparison(folder / "run", *sides, **marks)


def reports(folder, printed: str) -> dict[str, str]:
    terminal, annotations = printed.split("::", 1)
    texts = {"terminal": terminal, "annotations": annotations.replace("%25", "%")}
    texts["junit"] = "".join(read_junit(folder).itertext())
    return texts | {name: (folder / name).read_text() for name in ("summary.md", "report.html")}


def test_every_report_names_what_moved_against_the_baseline_build(tmp_path):
    write_pair(tmp_path)
    env = {"GITHUB_ACTIONS": "true"}
    printed = check(tmp_path, None, expect=1, env=env, budgets={"bandwidth": "3.3 GB/s"}).out
    for name, text in reports(tmp_path / "out", printed).items():
        assert "Moved most against the baseline build" in text, name
        assert "texture_bandwidth +62% (868 MB/s to 1.41 GB/s)" in text, name
    (scene,) = json.loads((tmp_path / "out/result.json").read_text())["results"]
    assert len(scene["moved"]) == 3
    assert scene["moved"][0] == pytest.approx(
        {"metric": "texture_bandwidth", "old": TEXTURES, "new": 1.62 * TEXTURES}, rel=1e-4
    )


def test_a_scene_that_passes_names_nothing(tmp_path):
    write_pair(tmp_path)
    assert "moved" not in check(tmp_path, None, "--json", "-", expect=0).json["results"][0]


def test_an_old_failure_is_compared_with_the_runs_before_it_and_noise_is_left_out(tmp_path):
    history = History(tmp_path)
    history.budget["budgets"] = {"bandwidth": "3.3 GB/s"}

    def night(work, expect):
        date, commit = history.next_night()
        flags = ("--date", date, "--commit", commit, "--record", "--json", "-")
        return history.run(*history.check_command(work), *flags, expect=expect).json

    for share in (0.1, 0.9, 0.1, 0.8, 0.1):
        night(USUAL.but(varying_32bit=share), 0)
    for _ in range(4):
        (scene,) = night(with_more_textures(1.62).but(varying_32bit=0.9), 1)["results"]
        assert scene["moved_against"].endswith("at commit c5")
        assert scene["moved"][0]["metric"] == "texture_bandwidth"
        assert "varying_32bit_rate" not in [figure["metric"] for figure in scene["moved"]]


@pytest.mark.parametrize("out", ["out", "run"])
def test_a_comparison_shows_both_screenshots(tmp_path, out):
    def give_own_screenshot(manifest):
        for record in manifest["captures"]:
            if record["build"] == "baseline":
                record["files"]["screenshot"] = "before.png"

    run = edit_manifest(write_pair(tmp_path, USUAL), give_own_screenshot)
    (run / "before.png").write_bytes(picture(400, 200))
    (tmp_path / "budget.yaml").write_text("title: Skyforge\nbudgets: {overdraw: 2}\n")
    gfxbudget("check", run, "--budget", tmp_path / "budget.yaml", "--out", tmp_path / out, expect=0)
    page = (tmp_path / out / "report.html").read_text()
    shown = re.findall(r'<img src="([^"]+)".*\n<figcaption[^>]*>([^,]+),', page)
    assert [((tmp_path / out / link).read_bytes(), caption) for link, caption in shown] == [
        (picture(400, 200), "The baseline build"),
        (picture(), "This build"),
    ]


def test_diff_compares_the_halves_of_a_comparison(tmp_path):
    halves = gfxbudget("diff", write_pair(tmp_path), "--json", "-", expect=0).json
    folders = [
        write_run(tmp_path / name, [Input("r15", "forest", held(work))])
        for name, work in (("old", USUAL), ("new", with_more_textures(1.62)))
    ]
    assert halves["changes"] and halves == gfxbudget("diff", *folders, "--json", "-").json
    assert "holds no baseline build" in gfxbudget("diff", folders[0], expect=2).err


def test_diff_of_a_comparison_on_the_host_names_the_pass(tmp_path):
    builds = {"baseline": [passes.frame(world(100))], "candidate": [passes.frame(world(150))]}
    found = gfxbudget("diff", write_host_run(tmp_path / "run", **builds), "--json", "-").json
    change = next(change for change in found["changes"] if change["metric"] == "draw_calls")
    assert (change["old"], change["new"], change["blame"][0]["pass"]) == (100, 150, "world")


def test_diff_says_that_a_half_was_not_measured(tmp_path):
    printed = gfxbudget("diff", write_pair(tmp_path, error="the game crashed"), expect=3).out
    assert "r15, forest (old): the game crashed" in printed


def test_the_bisect_command_survives_a_shell(tmp_path):
    folder = tmp_path / "Ann's $HOME"
    folder.mkdir()
    history = HostHistory(folder)
    history.budget["passes"] = {"*": {"draw_calls": "watch"}}
    label = "it's `id` $(id); a pass"
    history.record(world(100) | {"label": label}, nights=6)
    result = history.record(world(150) | {"label": label}, nights=2, expect=1)
    found = next(c for c in result["results"][0]["checks"] if "pass" in c and "baseline" in c)
    assert (found["last_good_commit"], found["first_bad_commit"]) == ("c6", "c7")
    script = 'gfxbudget() { printf "%s\\n" "$@"; }; FETCH="make it"; ' + found["bisect_command"]
    words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    command, *flags = words.splitlines()
    assert command == "bisect"
    assert dict(zip(flags[::2], flags[1::2], strict=True)) == {
        "--good": "c6",
        "--bad": "c7",
        "--budget": str(history.budget_file),
        "--devices": "host",
        "--scene": "forest",
        "--metric": "draw_calls",
        "--pass": label,
        "--fetch": "make it",
        "--out": "bisect",
    }
    subprocess.run(["git", "init", "-q", folder], check=True)
    assert "'c6'" in gfxbudget(command, *flags, cwd=folder, expect=2).err


def test_a_second_rise_is_searched_for_apart_from_the_first(tmp_path):
    history = HostHistory(tmp_path)
    history.record(world(100), nights=6)
    history.record(world(150), nights=3, expect=1)
    result = history.record(world(200), expect=1)
    found = next(c for c in result["results"][0]["checks"] if c.get("worsened"))
    assert (found["last_good_commit"], found["first_bad_commit"]) == ("c9", "c10")
    assert "--good c9 --bad c10 " in found["bisect_command"]


def test_without_commits_there_is_nothing_to_bisect(tmp_path):
    history = History(tmp_path)
    rows = [(history.next_night()[0], "", "phone", "forest", "overdraw", v) for v in steady(2, 20)]
    history.load(history.table(rows, COLUMNS))
    found = regression(history.check(3, expect=1))
    assert "last_good_date" in found and not {"last_good_commit", "bisect_command"} & set(found)


def test_every_report_links_the_commits_and_gives_the_command(tmp_path):
    good, bad, head = (letter * 40 for letter in "abc")
    history = History(tmp_path)
    history.budget["repo_url"] = REPOSITORY
    runs = [(good, value) for value in steady(2, 20)] + [(bad, 3)]
    history.load(
        history.table(
            (history.next_night()[0], commit, "phone", "forest", "overdraw", value)
            for commit, value in runs
        )
    )
    env = {"GITHUB_ACTIONS": "true", "BUILD_URL": "https://ci.example.com/job/a (b)|c/7"}
    env["CI_PROJECT_URL"] = "https://git.example.com/outranked"
    flags = ("--date", history.next_night()[0], "--commit", head, "--out", tmp_path / "out")
    printed = history.run(*history.check_command(with_overdraw(3)), *flags, env=env, expect=1).out
    texts = reports(tmp_path / "out", printed)
    for name, text in texts.items():
        assert f"{REPOSITORY}/compare/{good}...{bad}" in text, name
        assert f"gfxbudget bisect --good {good} --bad {bad} --budget " in text, name
    assert f"commit [{head[:10]}]({REPOSITORY}/commit/{head})" in texts["summary.md"]
    assert "[CI build](https://ci.example.com/job/a%20%28b%29%7Cc/7)" in texts["summary.md"]
    assert f'<a href="{REPOSITORY}/commit/{head}">' in texts["report.html"]


def test_a_build_address_that_is_no_web_page_is_not_linked(tmp_path):
    inputs = [Input("r15", "forest", held(USUAL))]
    check(tmp_path, inputs, expect=0, env={"BUILD_URL": "javascript:alert(1)"})
    assert "javascript" not in (tmp_path / "out/summary.md").read_text()
