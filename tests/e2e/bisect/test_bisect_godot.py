"""Forty commits of the demo's Godot game, on the host."""

import json

import yaml

from rig import needs
from rig.browser import Document
from rig.product import ROOT
from rig.repository import Repository

DEMO = ROOT / "ci/demo"
GUILTY = 23
# The search meets each: the middle of the range, and two of the commits that it turns to next.
CRASHING = (19, 29, 14)


def files_of(number: int) -> dict[str, str]:
    files = {path.name: path.read_text() for path in (DEMO / "game").iterdir()}
    # Every commit is another build, and an innocent one plants a tree.
    files["CHANGES"] = f"{number}\n"
    if number >= 8:
        files["camp.gd"] = files["camp.gd"].replace("TREES = 40", "TREES = 41")
    if number >= GUILTY:
        files["override.cfg"] = "[camp]\nshadow=true\n"
    if number in CRASHING:
        crash = "\tOS.kill(OS.get_process_id())\n\tadd_camp()\n"
        files["camp.gd"] = files["camp.gd"].replace("\tadd_camp()\n", crash)
    return files


def test_the_guilty_commit_and_its_pass_are_named(tmp_path, host):
    needs.program("godot3-runner")
    repository = Repository(tmp_path)
    for number in range(40):
        subject = "Let the sun cast shadows" if number == GUILTY else None
        repository.commit(files_of(number), subject)
    repository.git("reset", "--hard")
    (repository.folder / "camp.gd").write_text("work in progress")
    budget = yaml.safe_load((DEMO / "campfire.yaml").read_text())
    budget["scenes"]["camp"]["host"] |= {"skip": 1, "frames": 2}
    budget["repo_url"] = "https://git.example.com/studio/campfire"
    (tmp_path / "campfire.yaml").write_text(json.dumps(budget))
    repository.env = host.env

    def work_tree() -> list[str]:
        asked = [("status", "--porcelain"), ("reflog",), ("worktree", "list"), ("diff",)]
        return [repository.git(*words) for words in asked]

    before = work_tree()
    outcome = repository.bisect(
        budget=tmp_path / "campfire.yaml", devices="host", scene="camp", metric="draw_calls"
    )
    assert work_tree() == before

    result, guilty = repository.result, repository.commits[GUILTY]
    assert repository.first_bad == GUILTY
    assert result["first_bad"]["subject"] == "Let the sun cast shadows"
    assert result["first_bad"]["url"] == f"{budget['repo_url']}/commit/{guilty}"
    assert result["range"]["from"] == repository.commits[GUILTY - 1]
    assert result["blame"][0]["pass"] == "1024x1024 depth"
    moved = {figure["metric"]: figure["new"] > figure["old"] for figure in result["moved"]}
    assert moved["primitives_per_frame"] and "draw_calls" not in moved
    assert set(repository.errors) == set(CRASHING)
    assert result["captures"] <= 13

    page = Document((repository.out / "bisect.html").read_text())
    for text in (outcome.out, page.text, (repository.out / "bisect.md").read_text()):
        assert f"{guilty[:10]} is the first bad commit" in text
        assert "Let the sun cast shadows" in text and "Example Author" in text
        assert "a new 1024x1024 depth pass adds" in text
    assert len(page.find("circle")) == result["captures"]
    assert [path.get("class") for path in page.find("path")].count("cross") == len(CRASHING)
    assert [(repository.out / img["src"]).is_file() for img in page.find("img")] == [True, True]
