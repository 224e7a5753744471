"""What `--record` stores, and under which commit and branch."""

import json
import os

import pytest

from rig.history import History, regression, steady, with_overdraw
from rig.workload import Workload

BUILDS = {
    "jenkins": {"GIT_COMMIT": "abc", "GIT_BRANCH": "origin/dev/x", "BUILD_URL": "https://ci/7"},
    "multibranch": {"GIT_COMMIT": "abc", "BRANCH_NAME": "dev/x", "BUILD_URL": "https://ci/7"},
    "github": {
        "GITHUB_SHA": "abc",
        "GITHUB_REF_NAME": "dev/x",
        "GITHUB_HEAD_REF": "",
        "GITHUB_BASE_REF": "",
        "GITHUB_SERVER_URL": "https://ci",
        "GITHUB_REPOSITORY": "studio/game",
        "GITHUB_RUN_ID": "7",
    },
    "gitlab": {
        "CI_COMMIT_SHA": "abc",
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
        "CI_COMMIT_REF_NAME": "dev/x",
        "CI_JOB_URL": "https://ci/7",
    },
}
# The source branch has the target's name, as in a pull request from a fork.
PULL_REQUESTS = {
    "jenkins": {"BRANCH_NAME": "PR-3", "CHANGE_BRANCH": "dev", "CHANGE_TARGET": "dev"},
    "jenkins-ghprb": {"ghprbSourceBranch": "dev", "ghprbTargetBranch": "dev"},
    "github": {"GITHUB_REF_NAME": "3/merge", "GITHUB_HEAD_REF": "dev", "GITHUB_BASE_REF": "dev"},
    "github-queue": {"GITHUB_REF_NAME": "gh-readonly-queue/dev/pr-3-0a1b2c"},
    "gitlab": {
        "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "dev",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "dev",
    },
}


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def test_only_recording_and_importing_create_a_history(history):
    command = history.check_command(Workload())
    for arguments in command, ["backtest"], ["history", "export"]:
        assert "does not exist" in history.run(*arguments, expect=3).text
    assert not history.path.exists()
    history.path = history.folder / "new folder/历史.db"
    history.run(*command, "--record")
    assert os.listdir(history.path.parent) == ["历史.db"]


def test_recording_again_changes_nothing(history):
    history.seed(steady(2))
    command = [*history.check_command(with_overdraw(2.4)), "--record", "--json", "-"]
    os.utime(command[1], (1772662200, 1772662200))
    first = history.run(*command).json
    stored = history.path.read_bytes()
    assert history.run(*command).json == first and history.path.read_bytes() == stored
    row = history.rows(metric="overdraw")[-1]
    assert (row["date"], row["title"]) == ("2026-03-04T22:10:00Z", "Skyforge")
    assert float(row["value"]) == regression(first)["value"] == pytest.approx(2.4, 0.001)


def test_other_values_for_a_stored_run_are_not_taken_silently(history):
    history.check(2, "--record")
    stored = history.export()
    history.night -= 1
    assert "has other values for this date and commit" in history.check(3, "--record")["notes"][-1]
    assert history.export() == stored


def test_errors_are_not_stored(history):
    history.run(*history.check_command(Workload().scaled(0)), "--record", expect=3)
    assert history.rows() == []
    history.budget["budgets"]["power"] = "4 W"
    history.check(2, "--record", expect=3)
    metrics = {row["metric"] for row in history.rows()}
    assert "overdraw" in metrics and "power" not in metrics


@pytest.mark.parametrize("system", BUILDS)
def test_commit_and_branch_come_from_the_ci_system_unless_given(history, system):
    command = [*history.check_command(Workload()), "--record"]
    history.run(*command, env=BUILDS[system])
    history.run(*command, "--commit", "def", "--branch", "main", env=BUILDS[system])
    rows = history.rows(metric="overdraw")
    assert [(row["commit"], row["branch"]) for row in rows] == [("abc", "dev/x"), ("def", "main")]
    assert rows[0]["url"] in ("https://ci/7", "https://ci/studio/game/actions/runs/7")


@pytest.mark.parametrize("system", [*PULL_REQUESTS, "flag"])
def test_a_pull_request_is_held_against_its_target_and_changes_nothing(history, system):
    history.seed(steady(3, 30), branch="main")
    history.seed(steady(2, 30), branch="dev")
    stored = history.path.read_bytes()
    flags = ("--target-branch", "dev") if system == "flag" else ()
    result = history.check(3, "--record", *flags, env=PULL_REQUESTS.get(system), expect=1)
    assert regression(result)["baseline"]["level"] == pytest.approx(2)
    assert "history of 'dev', and is not recorded" in result["notes"][0]
    assert history.path.read_bytes() == stored


def test_a_github_pull_request_is_named_by_its_head_and_not_by_the_merge(history):
    event = history.folder / "event.json"
    event.write_text(json.dumps({"pull_request": {"head": {"sha": "the-head"}}}))
    env = PULL_REQUESTS["github"] | {"GITHUB_SHA": "the-merge", "GITHUB_EVENT_PATH": event}
    out = history.run(*history.check_command(Workload()), "--record", "--json", "-", env=env).out
    assert '"the-head"' in out and "the-merge" not in out
