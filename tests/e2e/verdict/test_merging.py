"""One verdict is about one build of one game, and counts each capture once (generated folders)."""

import shutil
from pathlib import Path

import pytest

from rig import streamline
from rig.perfetto_packets import PACKAGE
from rig.product import gfxbudget
from rig.reports import Input, edit_manifest, steady, write_run
from rig.workload import Workload

HASH = "0123456789abcdef0123456789abcdef01234567"
APK = {"apks": {"candidate": ["game.apk"]}}
BUILD = {"build_folders": {"candidate": ["linux"]}}
PAIR = {"apks": {"candidate": ["game.apk"], "baseline": ["main.apk"]}}


def write(folder: Path, scene="forest", device="r15", work=None, record=None, **plan) -> Path:
    def change(manifest: dict) -> None:
        manifest["plan"] |= plan
        manifest["captures"][0] |= record or {}

    return edit_manifest(
        write_run(folder, [Input(device, scene, steady(work or Workload()))]), change
    )


@pytest.fixture
def check(tmp_path):
    def run(*arguments, expect, env=None, budget="title: Skyforge"):
        (tmp_path / "budget.yaml").write_text(f"{budget}\nbudgets: {{overdraw: 2}}\n")
        flags = "--budget", "budget.yaml", "--json", "-"
        return gfxbudget("check", *arguments, *flags, cwd=tmp_path, env=env, expect=expect)

    return run


def installed(version: str, md5: str) -> dict:
    return {"record": {"installed_version": version, "installed_md5": md5}}


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"commit": "old"}, {"commit": "new"}, "different commits, old and new"),
        ({"commit": "1234567"}, {"commit": "12345678"}, "different commits"),
        (APK | {"apk_digest": "a-1."}, APK | {"apk_digest": "b-1."}, "different builds"),
        (BUILD | {"apk_digest": "a-1."}, BUILD | {"apk_digest": "b-1."}, "different builds"),
        (APK | BUILD | {"apk_digest": "a-1.b-1."}, BUILD | {"apk_digest": "a-1."}, "builds"),
        (PAIR | {"apk_digest": "a-1./b-1."}, PAIR | {"apk_digest": "a-1./c-1."}, "builds"),
        (installed("1 (1)", "a"), installed("1 (2)", "a") | {"device": "s10"}, "version 1 (2)"),
        (installed("1 (1)", "a"), installed("1 (1)", "b"), "MD5 b"),
        ({}, {"title": "Moonforge"}, "different titles"),
    ],
)
def test_folders_of_different_builds_are_not_merged(tmp_path, check, first, second, message):
    write(tmp_path / "runs/a", "forest", **first)
    write(tmp_path / "runs/b", "cave", **second)
    assert message in check("runs", expect=2).err


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"commit": HASH}, {"commit": HASH[:7]}),
        ({"commit": "known"}, {}),
        (APK | {"apk_digest": "a-1."}, BUILD | {"apk_digest": "b-1."}),
        (APK | BUILD | {"apk_digest": "a-1.b-1."}, APK | {"apk_digest": "a-1."}),
        (installed("1 (1)", "a"), installed("1 (1)", "b") | {"device": "s10"}),
    ],
)
def test_folders_that_agree_where_both_know_are_merged(tmp_path, check, first, second):
    write(tmp_path / "runs/a", "forest", **first)
    write(tmp_path / "runs/b", "cave", **second)
    assert len(check("runs", expect=0).json["results"]) == 2


def test_a_folder_is_reported_and_recorded_under_its_own_commit(tmp_path, check):
    write(tmp_path / "run", commit="old")
    record = "--history", "h.db", "--record"
    assert (
        "commit old, but --commit is new" in check("run", *record, "--commit", "new", expect=2).err
    )
    result = check("run", *record, env={"GIT_COMMIT": "new"}, expect=0).json
    assert result["commit"] == "old" and "this CI job's commit new" in str(result["notes"])
    assert result["headline"].endswith("; captured at another commit, old")
    rows = gfxbudget("history", "export", "--history", tmp_path / "h.db", expect=0).out
    assert {row.split(",")[1] for row in rows.splitlines()[1:]} == {"old"}


@pytest.mark.parametrize("title", ["Moonforge", "Skyforge"])
def test_a_folder_of_another_package_is_refused(tmp_path, check, title):
    write(tmp_path / "run")
    budget = f"title: {title}\npackage: com.example.moonforge"
    said = check("run", budget=budget, expect=2).err
    assert f"'Skyforge' ({PACKAGE})" in said and f"'{title}' (com.example.moonforge)" in said
    assert "name it with --package" in said
    check("run", "--package", PACKAGE, budget=budget, expect=0)


def test_another_title_is_noted_and_recorded_only_for_the_same_package(tmp_path, check):
    write(tmp_path / "run")
    result = check("run", budget="title: Renamed", expect=0).json
    assert "holds a run of 'Skyforge'" in str(result["notes"])
    assert result["headline"] == "1 of 1 scene passed; captured for another title, 'Skyforge'"
    record = "--history", "h.db", "--record"
    check("run", *record, budget="title: Renamed", expect=2)
    result = check("run", *record, budget=f"title: Renamed\npackage: {PACKAGE}", expect=0).json
    assert "another title" not in result["headline"]
    check("run", *record, budget="title: SKYFORGE", expect=0)


@pytest.mark.parametrize("again", ["runs/good", "runs/./good/", "link", "runs", "copy"])
def test_a_folder_given_twice_does_not_outvote_another(tmp_path, check, again):
    """Overdraws of 1.608 and 3.216 have a median of 2.412. The two runs began in one second."""
    good = write(tmp_path / "runs/good")
    write(tmp_path / "bad", work=Workload().but(fragments=2 * Workload().fragments))
    (tmp_path / "link").symlink_to(good)
    shutil.copytree(good, tmp_path / "copy")
    result = check("runs/good", "bad", again, expect=1).json
    assert result["results"][0]["repeats"] == 2 and "counts only once" in str(result["notes"])


def test_of_two_copies_the_resumed_one_counts(tmp_path, check):
    scenes = [Input("r15", name, steady(Workload())) for name in ("forest", "cave")]
    partial = shutil.copytree(write_run(tmp_path / "whole", scenes), tmp_path / "partial")
    edit_manifest(partial, lambda manifest: manifest["captures"].pop())
    results = check("partial", "whole", expect=0).json["results"]
    assert [result["repeats"] for result in results] == [1, 1]


def test_a_capture_given_twice_counts_once(tmp_path, check):
    streamline.write_workload(tmp_path / "forest.csv", Workload())
    result = check("forest.csv", "./forest.csv", "--device", "oppo-r15", expect=0).json
    assert result["results"][0]["repeats"] == 1
