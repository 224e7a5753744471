"""The action under act, the example workflows under actionlint, and GitHub's limits."""

import contextlib
import json
import re
import shutil
from pathlib import Path

import yaml

from rig import ci, needs
from rig.github import TOKEN, GitHub
from rig.product import ROOT, gfxbudget
from rig.reports import Input, check, steady
from rig.workload import Workload

# No container, no download, and nothing listening beyond the loopback address.
ACT_FLAGS = """push -P ubuntu-latest=-self-hosted --container-daemon-socket - --no-cache-server
    --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 --action-offline-mode --json"""

WORKFLOW = """\
on: push
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: gate
        uses: ./gfxbudget/ci
        with: INPUTS
      - if: always()
        env:
          VERDICT: ${{ steps.gate.outputs.verdict }}
          JUNIT: ${{ steps.gate.outputs.junit }}
        run: echo "verdict $VERDICT with $(grep -c '<failure' "$JUNIT") failures"
"""


def act(
    folder: Path, inputs: dict, env: dict, expect: int, *flags: str, workflow: str = WORKFLOW
) -> list[dict]:
    """The entries of act's log."""
    workflow = workflow.replace("INPUTS", json.dumps(inputs))
    (folder / ".github/workflows").mkdir(parents=True)
    (folder / ".github/workflows/gate.yml").write_text(workflow)
    ci.git("init", cwd=folder)
    ci.git("add", ".", cwd=folder)
    ci.git("commit", "-m", "The game", cwd=folder)
    env = env | {"ACT_DISABLE_VERSION_CHECK": 1, "HOME": folder.parent}
    log = ci.shell(
        needs.program("act"), *ACT_FLAGS.split(), *flags, cwd=folder, env=env, expect=expect
    )
    return [json.loads(line) for line in log.text.splitlines() if line.startswith("{")]


def issued(log: list[dict], command: str) -> list[dict]:
    return [entry for entry in log if entry.get("command") == command]


def test_the_action_builds_gfxbudget_and_passes_with_the_host_examples_inputs(tmp_path):
    ci.needs_git_checkout()
    needs.program("act")
    game = ci.write_host_title(tmp_path / "game")
    example = yaml.safe_load((ROOT / "ci/examples/github-host.yml").read_text())
    inputs = example["jobs"]["host-gate"]["steps"][1]["with"]
    ci.git("clone", "--depth=1", ROOT.as_uri(), "gfxbudget", cwd=game)
    shutil.rmtree(game / "gfxbudget/.git")
    with ci.shared_compiler() as env:
        log = act(game, inputs, env, expect=0)
    assert any("Success - Main Install the host's" in entry["msg"] for entry in log)
    assert any("verdict pass with 0 failures" in entry["msg"] for entry in log)
    assert "PASS Cube: 1 of 1 scene passed" in issued(log, "summary")[0]["content"]
    assert not issued(log, "error")


def test_the_action_fails_at_the_budgets_line(tmp_path):
    game = ci.write_title(tmp_path / "game")
    shutil.copytree(ROOT / "ci", game / "gfxbudget/ci")
    inputs = {"budget": "skyforge.yaml", "device": "oppo-r15", "captures": "heavy.csv"}
    log = act(game, inputs | {"install": False}, ci.programs_on_path(tmp_path / "bin"), expect=1)
    assert any("verdict fail with 1 failures" in entry["msg"] for entry in log)
    assert "| overdraw | 3 | max 2 | 50% over |" in issued(log, "summary")[0]["content"]
    (error,) = issued(log, "error")
    title = "FAIL overdraw in heavy on oppo-r15"
    assert error["kvPairs"] == {"file": "skyforge.yaml", "line": "4", "title": title}
    assert error["arg"].startswith("overdraw is 3: 1 (50%) over") and "\n1. " in error["arg"]


def test_the_action_records_on_a_server_with_a_secret_for_its_password(tmp_path, stores, postgres):
    game = ci.write_title(tmp_path / "game")
    shutil.copytree(ROOT / "ci", game / "gfxbudget/ci")
    url = ci.with_password(stores.new("postgres"), postgres, "hunter2")
    inputs = {"budget": "skyforge.yaml", "device": "oppo-r15", "captures": "light.csv"}
    inputs |= {"install": False, "history": url, "record": True}
    workflow = WORKFLOW.replace(
        "INPUTS", "INPUTS\n        env:\n          PGPASSWORD: ${{ secrets.HISTORY }}"
    )
    env = ci.programs_on_path(tmp_path / "bin")
    act(game, inputs, env, 0, "--secret", "HISTORY=hunter2", workflow=workflow)
    assert ci.commits_in(url, PGPASSWORD="hunter2") == {ci.git("rev-parse", "HEAD", cwd=game)}


def test_the_action_comments_after_a_failure_too(tmp_path):
    game = ci.write_title(tmp_path / "game")
    shutil.copytree(ROOT / "ci", game / "gfxbudget/ci")
    (game / "event.json").write_text('{"pull_request": {"number": 7}}')
    inputs = {"budget": "skyforge.yaml", "device": "oppo-r15", "captures": "heavy.csv"}
    inputs |= {"install": False, "comment": True}
    with contextlib.closing(GitHub()) as github:
        flags = ["--eventpath", "event.json", "--secret", f"GITHUB_TOKEN={TOKEN}"]
        flags += ["--env", f"GITHUB_API_URL={github.url}", "--env", "GITHUB_REPOSITORY=studio/sky"]
        # An act that ignored the mock's address stops here, before anything is sent.
        guard = f'      - run: test "$GITHUB_API_URL" = {github.url}\n      - id: gate'
        env = ci.programs_on_path(tmp_path / "bin")
        log = act(
            game, inputs, env, 1, *flags, workflow=WORKFLOW.replace("      - id: gate", guard)
        )
    (comment,) = github.comments
    assert issued(log, "summary")[0]["content"].strip() in comment["body"]
    assert "FAIL Skyforge" in comment["body"] and not issued(log, "warning")


def test_the_hosts_packages_are_installed_only_for_the_host(tmp_path):
    scripts = tmp_path / "game/gfxbudget/ci"
    scripts.mkdir(parents=True)
    shutil.copy(ROOT / "ci/action.yml", scripts)
    for name, word in (("bootstrap", "$1"), ("gfxbudget-ci", "gate")):
        (scripts / name).write_text(f"#!/bin/sh\necho {word} >>'{tmp_path}/calls'\n")
        (scripts / name).chmod(0o755)
    uses = [
        {"devices": "hosted-phones", "apk": "game.apk"},
        {"devices": "linux.yaml", "build": "linux"},
        {"devices": "host", "bisect": "result.json"},
    ]
    workflow = WORKFLOW.split("      - id: gate")[0]
    for inputs in uses:
        step = {"uses": "./gfxbudget/ci", "with": inputs | {"budget": "skyforge.yaml"}}
        workflow += f"      - {json.dumps(step)}\n"
    act(tmp_path / "game", {}, {}, 0, workflow=workflow)
    calls = (tmp_path / "calls").read_text().split()
    assert calls == ["build", "gate"] + ["build", "host", "gate"] * 2


def test_the_workflows_pass_actionlint_against_the_actions_inputs(tmp_path):
    gfxbudget(
        "init", tmp_path, "--ci", "github", "--device", "host", "--device", "pixel-6", expect=0
    )
    shutil.copytree(ROOT / "ci", tmp_path / "ci")
    ci.git("init", cwd=tmp_path)
    workflows = list((tmp_path / ".github/workflows").iterdir())
    assert len(workflows) == 3
    ci.shell(needs.program("actionlint"), cwd=tmp_path)
    # It knows the inputs and outputs of a local action only. The optional lines are turned on.
    for path in workflows:
        text = path.read_text().replace("your-org/gfxbudget/ci@main", "./ci")
        path.write_text(re.sub(r"(?m)^( +)# ( *[a-zA-Z_-]+:( \S+| \$.*)?)$", r"\1\2", text))
    ci.shell(needs.program("actionlint"), cwd=tmp_path)
    workflows[0].write_text(workflows[0].read_text().replace("budget: ", "budgets: "))
    assert "budgets" in ci.shell(needs.program("actionlint"), cwd=tmp_path, expect=1).out


def test_inputs_reach_the_shell_only_as_documented_variables():
    action = yaml.safe_load((ROOT / "ci/action.yml").read_text())
    steps = action["runs"]["steps"]
    assert not any("${{" in step["run"] for step in steps)
    gate, comment = steps[-2:]
    manual = (ROOT / "docs/ci.md").read_text()
    for name in action["inputs"].keys() - {"install"}:
        step, script = (comment, "github-comment") if name == "token" else (gate, "gfxbudget-ci")
        variable = "GFXBUDGET_" + name.upper().replace("-", "_")
        assert step["env"][variable] == f"${{{{ inputs.{name} }}}}"
        assert re.search(rf"\b{variable}\b", (ROOT / "ci" / script).read_text())
    assert "token" not in str(gate)
    assert all(f"`{name}`" in manual for name in [*action["inputs"], *action["outputs"]])


def test_annotations_are_worst_first_and_within_the_limits(tmp_path):
    overdraws = [1.6] * 11 + [3 + number for number in range(12)]
    inputs = [
        Input("phone", f"s{number}", steady(Workload(fragments=375e6 * overdraw), 0.2))
        for number, overdraw in enumerate(overdraws)
    ]
    inputs.insert(0, Input("phone", "lost", steady(Workload()), error="long " * 2000))
    variables = {"GITHUB_ACTIONS": "true"}
    budgets = {"overdraw": {"max": 2, "warn": 1.5}}
    log = check(tmp_path, inputs, expect=1, env=variables, budgets=budgets).out
    errors, warnings = (re.findall(f"^::{level} .*", log, re.M) for level in ("error", "warning"))
    assert re.findall(r"in s(\d+) on", "".join(errors)) == [str(n) for n in range(22, 13, -1)]
    assert len(errors) == len(warnings) == 10
    assert "::4 more errors" in errors[-1] and "::2 more warnings" in warnings[-1]

    log = check(tmp_path / "long", inputs[:1], expect=3, env=variables).out
    assert 1000 < len(re.search("^::error .*?::(.*)", log, re.M)[1]) <= 4096


def test_a_nearly_full_step_summary_gets_only_the_verdict(tmp_path):
    step, filled = tmp_path / "step.md", "x" * (2**20 - 60) + "\n"
    step.write_text(filled)
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": step}
    check(tmp_path, [Input("a", "b", steady(Workload()))], expect=0, env=variables)
    assert step.read_text() == filled + "## ✓ PASS Skyforge: 1 of 1 scene passed\n"
    check(tmp_path, None, expect=0, env=variables)
    assert step.stat().st_size <= 2**20


def test_a_faulty_budget_is_annotated_at_its_line_in_the_repository(tmp_path):
    game = ci.write_title(tmp_path / "perf")
    (game / "skyforge.yaml").write_text(ci.BUDGET.replace("overdraw", "overdrew"))
    arguments = "check", "light.csv", "--device", "oppo-r15", "--budget", "skyforge.yaml"
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": tmp_path}
    log = gfxbudget(*arguments, cwd=game, env=variables, expect=2).err
    assert re.search(r"^::error file=perf/skyforge\.yaml,line=4,.*'overdraw'", log, re.M)
    assert "::error" not in gfxbudget(*arguments, cwd=game, expect=2).text
