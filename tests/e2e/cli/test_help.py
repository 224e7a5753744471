"""--help, the man page and bash completion know every command and flag."""

import shlex
from pathlib import Path

import pytest

from rig import ci, needs
from rig.product import gfxbudget


def test_every_command_has_help_with_examples(commands):
    overview = gfxbudget("--help", expect=0).out
    assert {"run", "check", "trend", "history import"} <= {command["name"] for command in commands}
    for command in commands:
        assert f"  {command['name']}  " in overview
        text = gfxbudget(*command["name"].split(), "--help", expect=0).out
        assert any(f"gfxbudget {command['name']}" in example for example in command["examples"])
        assert all(example in text for example in command["examples"])
        assert all(f"  {flag['name']} " in text for flag in command["flags"])


def test_the_man_page_renders_cleanly_with_examples_that_can_be_pasted(commands, tmp_path):
    (tmp_path / "gfxbudget.1").write_text(gfxbudget("manual", expect=0).out)
    man = needs.program("man"), "--warnings=w", "--local-file", "gfxbudget.1"
    page = ci.shell(*man, cwd=tmp_path, env={"LC_ALL": "C.UTF-8", "MANWIDTH": 80})
    assert page.err == ""
    text = " ".join(page.out.split())
    for command in commands:
        for words in (command["description"], *command["examples"]):
            assert " ".join(words.split()) in text
    assert "EXIT STATUS" in text


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("completion")
    (folder / ".script").write_text(gfxbudget("completion", expect=0).out)
    (folder / "my budget.yaml").touch()
    (folder / "my reports").mkdir()
    return folder


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ch", ["check"]),
        ("help tr", ["trend"]),
        ("history ''", ["delete", "export", "import", "list", "merge", "rename"]),
        ("history import --hi", ["--history"]),
        ("check --bu", ["--budget"]),
        ("check --far", []),
        ("check my", ["my budget.yaml", "my reports"]),
        ("check --out my", ["my reports"]),
        ("check --fps m", []),
        ("check --device oppo", ["oppo-r15"]),
        ("explain visible_r", ["visible_rate"]),
        ("check '$(touch ran)]' my\\ b", ["my budget.yaml"]),
    ],
)
def test_completion(folder, typed, offered):
    # bash-completion loads a script inside a function.
    script = """load() { . ./.script; }; load; COMP_WORDS=(gfxbudget "$@"); COMP_CWORD=$#
        _gfxbudget; for word in "${COMPREPLY[@]}"; do echo "$word"; done"""
    reply = ci.shell("bash", "-c", script, "bash", *shlex.split(typed), cwd=folder)
    assert (sorted(reply.out.splitlines()), reply.err) == (offered, "")
    assert not (folder / "ran").exists()
