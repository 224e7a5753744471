"""A resumed run keeps only captures of the build that it is asked about."""

import json
import re

import pytest

from rig import needs
from rig.phone import PACKAGE, write_apk
from rig.phone.game import Apk
from rig.product import ROOT, gfxbudget
from rig.reports import edit_manifest


@pytest.fixture
def installed(bench):
    """A run without --apk, on a phone that has the game."""
    bench.plug().packages[PACKAGE] = [Apk(version=7)]
    bench.apk = None
    return bench


def as_format_1(manifest: dict) -> None:
    manifest["format"] = 1
    for key in ("commit", "pushed_digest"):
        manifest["plan"].pop(key, None)
    # Only the keys that the first release wrote, as its own sample shows them.
    sample = json.loads((ROOT / "tests/stored/run-format-1/manifest.json").read_text())
    known = {key for job in sample["plan"]["jobs"] for key in job["scene"]}
    for job in manifest["plan"]["jobs"]:
        job["scene"] = {key: value for key, value in job["scene"].items() if key in known}
    for record in manifest["captures"]:
        for key in ("installed_version", "installed_md5"):
            record.pop(key, None)


def stored_commit(bench) -> str | None:
    return json.loads((bench.out / "manifest.json").read_text())["plan"].get("commit")


def test_old_captures_are_not_recorded_under_a_new_commit(installed):
    history = installed.folder / "history.db"
    installed.run("--commit", "old")
    new = "--resume", "--history", history, "--record"
    assert "the commit old, not new" in installed.run(*new, "--commit", "new", expect=2).err
    installed.env = {"GIT_COMMIT": "new"}
    installed.run(*new, expect=2)
    assert not history.exists()
    installed.env = {}
    installed.run(*new)
    assert installed.result["commit"] == "old" and len(installed.phone.launches) == 1
    assert "cannot be told" not in str(installed.result.get("notes"))


def test_a_commit_is_taken_on_only_where_the_apk_vouches_for_it(bench):
    bench.plug()
    bench.run()
    bench.run("--resume", "--commit", "first")
    bench.run("--resume", "--commit", "second", expect=2)
    bench.apk = None
    bench.run()
    assert "no stored commit" in bench.run("--resume", "--commit", "first", expect=2).err


def test_a_resume_is_held_to_the_installed_build(installed):
    installed.run()
    for apk, said in (
        (Apk(version=8), "now has version 1.0 (8)"),
        (Apk(version=7, build="b"), "MD5"),
    ):
        installed.phone.packages[PACKAGE] = [apk]
        assert said in installed.run("--resume", expect=2).err
    assert [record["installed_version"] for record in installed.records] == ["1.0 (7)"]
    installed.farm.rack.remove(installed.phone)
    installed.run("--resume")
    assert "cannot be told whether the installed build" in str(installed.result["notes"])


def test_phones_with_different_builds_do_not_make_one_verdict(installed):
    installed.plug(model="Pixel 6").packages[PACKAGE] = [Apk(version=8)]
    installed.profile("pixel", model="Pixel 6")
    assert re.search(r"1\.0 \(8\).* on pixel and version 1\.0 \(7\).* on r15", installed.error())


def test_a_resume_is_held_to_the_pushed_files(bench):
    bench.plug()
    files = [bench.file("save.dat", ""), bench.file("levels/forest/trees", "oak")]
    bench.budget["setup"] = [{"push": n, "to": f"/sdcard/{n}"} for n in ("save.dat", "levels")]
    bench.run()
    for path in files:
        before = path.read_text()
        path.write_text("elm")
        assert "the files that 'setup' pushes" in bench.run("--resume", expect=2).err
        path.write_text(before)
    bench.run("--resume")
    assert len(bench.phone.launches) == 1


def test_format_1_resumes_and_says_what_it_cannot_know(installed):
    installed.file("save.dat")
    installed.budget["setup"] = [{"push": "save.dat", "to": "/sdcard/save.dat"}]
    installed.scenes("forest", repeat=2)
    installed.run()
    edit_manifest(
        installed.out, lambda manifest: (as_format_1(manifest), manifest["captures"].pop())
    )
    installed.run("--resume", "--commit", "new")
    notes = str(installed.result["notes"])
    assert "may not be of new" in notes and "pushed files" in notes and "installed build" in notes
    assert len(installed.phone.launches) == 3 and stored_commit(installed) is None
    record = "--history", installed.folder / "history.db", "--record"
    installed.run("--resume", "--commit", "new", *record, expect=2)


def test_format_1_with_the_same_apk_resumes_and_records(bench):
    bench.plug()
    bench.run()
    edit_manifest(bench.out, as_format_1)
    bench.run("--resume", "--commit", "new", "--history", bench.folder / "history.db", "--record")
    assert len(bench.phone.launches) == 1 and stored_commit(bench) == "new"
    write_apk(bench.apk, version=2)
    bench.run("--resume", "--commit", "new", expect=2)


def test_host_runs_are_held_to_their_commit_build_folder_and_program(tmp_path):
    """The game ends at once, since a run stores these facts whether or not it captures."""
    needs.program("Xvfb")
    game = tmp_path / "linux/game"
    game.parent.mkdir()
    game.write_text("#!/bin/sh\n")
    game.chmod(0o755)
    for title, program in (("Skyforge", "./game"), ("Moonforge", "./moon")):
        budget = {"title": title, "host": {"run": [program]}, "budgets": {"draw_calls": 9}}
        (tmp_path / f"{title}.yaml").write_text(json.dumps(budget))

    def said(line: str, expect: int) -> str:
        return gfxbudget(*line.split(), cwd=tmp_path, expect=expect).err

    run = "run --budget Skyforge.yaml --devices host --build linux"
    said(f"{run} --scene forest --out a --commit old", 3)
    assert "the commit old" in said(f"{run} --scene forest --out a --commit new --resume", 2)
    game.write_text("#!/bin/sh\nexit\n")
    assert "build folders" in said(f"{run} --scene forest --out a --commit old --resume", 2)
    said(f"{run} --scene cave --out b", 3)
    assert "different builds" in said("check a b --budget Skyforge.yaml", 2)
    assert "'Moonforge' (./moon)" in said("check a --budget Moonforge.yaml", 2)
