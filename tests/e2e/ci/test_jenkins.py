"""The example pipelines, run by Groovy on a stand-in for Jenkins' steps."""

import json
import re
import shutil
from pathlib import Path

import pytest

from rig import ci, needs
from rig.phone import Game, Phone, Scene, write_apk
from rig.product import ROOT, Outcome, gfxbudget
from rig.repository import FETCH, Repository
from rig.workload import Workload


def run_pipeline(text: str, workspace: Path, env: dict) -> Outcome:
    (workspace / "Jenkinsfile").write_text(text)
    env = env | {"JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}  # starts in half the time
    command = needs.program("groovy"), ROOT / "tests/rig/jenkins.groovy", "Jenkinsfile"
    return ci.shell(*command, cwd=workspace, env=env)


@pytest.mark.parametrize(
    ("job", "overdraw", "model", "result", "message"),
    [
        ("nightly", 2, "PACM00", "SUCCESS", None),
        ("nightly", 1, "PACM00", "FAILURE", "Over budget"),
        ("nightly", 2, "another", "UNSTABLE", "could not be measured"),
        ("nightly", 2, "crashing", "FAILURE", "The game crashed"),
        ("pull-request", 2, "crashing", "FAILURE", "The game crashed"),
        ("pull-request", 2, "PACM00", "SUCCESS", None),
        ("pull-request", 1, "PACM00", "FAILURE", "Over budget"),
        ("pull-request", 2, "another", "UNSTABLE", "could not be measured"),
        ("pull-request", "much", "PACM00", "FAILURE", "exit 2"),
    ],
)
def test_the_build_follows_the_exit_code(request, job, overdraw, model, result, message):
    studio = request.getfixturevalue("open_studio")()
    crashing = Phone(Game({1: Scene(ends_with="native crash")}))
    studio.farm.add(crashing if model == "crashing" else Phone(model=model))
    studio.budget["budgets"]["overdraw"] = overdraw
    workspace = studio.folder
    shutil.copy(studio.budget_file, workspace / "skyforge.yaml")
    (workspace / "build").mkdir()
    shutil.copy(studio.apk, workspace / "build/game.apk")
    pipeline = (ROOT / f"ci/examples/Jenkinsfile.{job}").read_text()

    env = studio.farm.env | ci.programs_on_path(workspace / "bin")
    outcome = run_pipeline(pipeline.replace("/var/lib/gfxbudget", str(workspace)), workspace, env)
    build = outcome.json
    assert build["result"] == result, outcome.err
    assert [message in text for text in build["messages"]] == [True] * bool(message)
    assert build["credentials"] == ["STF_TOKEN"]
    if message != "exit 2":
        assert build["junit"] == ["gfxbudget-out/junit.xml"]
        assert {"gfxbudget-out/report.html", "gfxbudget-out/gfxbudget.css"} <= set(
            build["archived"]
        )
    if model == "PACM00":
        assert ("gfxbudget-trend/index.html" in build["archived"]) == (job == "nightly")
        assert (workspace / "history.db").exists() == (job == "nightly")


def on_server(job: str, url: str) -> str:
    """The example with the lines for a server and for bisecting turned on."""
    text = (ROOT / f"ci/examples/Jenkinsfile.{job}").read_text()
    text = re.sub(
        r"GFXBUDGET_HISTORY = '/var.*|// (?=GFXBUDGET_HISTORY|PGPASS|FETCH_BUILD)", "", text
    )
    return re.sub(r"postgresql://[^']*", url, text)


def test_a_night_on_a_server_bisects_its_regression_which_a_pull_request_inherits(
    open_studio, stores, postgres
):
    studio = open_studio()
    builds = {"good": {1: Scene()}, "bad": {1: Scene(Workload(fragments=720e6))}}
    studio.farm.add(Phone(Game(builds=builds)))
    studio.budget["pull_requests"] = {"fail_on": "new"}
    repository = Repository(studio.folder)
    for build in "good", "bad", "bad":
        repository.commit({"game.apk": write_apk(studio.apk, build=build).read_bytes()})
    workspace = repository.folder
    shutil.copy(studio.budget_file, workspace / "skyforge.yaml")
    shutil.copytree(studio.folder / "devices", workspace / "devices")
    (workspace / "build").mkdir()
    shutil.copy(studio.apk, workspace / "build/game.apk")
    (workspace / "fetch-build.sh").write_text(FETCH)
    (workspace / "fetch-build.sh").chmod(0o755)

    password = "secret of gfxbudget-history-password"
    url = ci.with_password(stores.new("postgres"), postgres, password)
    studio.steady_history()
    table = studio.folder / "history.csv"
    table.write_text(table.read_text().replace(",c20,", f",{repository.commits[0]},"))
    gfxbudget("history", "import", table, "--history", url, env={"PGPASSWORD": password}, expect=0)

    env = studio.farm.env | ci.programs_on_path(studio.folder / "bin")
    env |= {"GIT_COMMIT": repository.commits[2], "GIT_URL": "git@github.com:studio/sky.git"}
    night = run_pipeline(on_server("nightly", url), workspace, env | {"GIT_BRANCH": "origin/main"})
    assert night.json["result"] == "FAILURE" and password not in night.text
    assert "gfxbudget-bisect/bisect.html" in night.json["archived"], night.err
    found = json.loads((workspace / "gfxbudget-bisect/bisect.json").read_text())["first_bad"]
    assert found["url"] == f"https://github.com/studio/sky/commit/{repository.commits[1]}"

    pull = run_pipeline(on_server("pull-request", url), workspace, env | {"GIT_COMMIT": "abcd"})
    assert pull.json["result"] == "SUCCESS" and "already failing on main" in pull.err
    assert ci.commits_in(url, PGPASSWORD=password) & {"abcd", repository.commits[2]} == {
        repository.commits[2]
    }


HOST_PIPELINE = (ROOT / "ci/examples/Jenkinsfile.host").read_text()


def test_the_host_pipeline_installs_gfxbudget_and_passes(tmp_path):
    ci.needs_git_checkout()
    workspace = ci.write_host_title(tmp_path / "my game")
    pipeline = re.sub(r"https://[^']*", ROOT.as_uri(), HOST_PIPELINE)
    with ci.shared_compiler() as env:
        outcome = run_pipeline(pipeline, workspace, env)
    assert outcome.json["result"] == "SUCCESS", outcome.err
    assert outcome.json["junit"] == ["gfxbudget-out/junit.xml"]
    assert "gfxbudget-out/report.html" in outcome.json["archived"]


@pytest.mark.parametrize(("crash", "message"), [(False, "regression"), (True, "exit 3")])
def test_the_host_pipeline_fails_a_costlier_or_broken_game(tmp_path, crash, message):
    workspace = ci.write_host_title(tmp_path, size=128)
    if crash:
        (workspace / "build/linux/game.x86_64").write_text("#!/bin/sh\nexit 1\n")
    pipeline = re.sub(r"(?s)stage\('Install.*?\n        }", "", HOST_PIPELINE)
    outcome = run_pipeline(pipeline, workspace, ci.programs_on_path(tmp_path / "bin"))
    assert outcome.json["result"] == "FAILURE", outcome.err
    assert [message in text for text in outcome.json["messages"]] == [True]
