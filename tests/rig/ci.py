"""A game's repository as a CI job sees it, with gfxbudget and gfxbudget-ci on the PATH."""

import contextlib
import csv
import fcntl
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from rig import needs, streamline
from rig.postgres import OWNER, Postgres, sql
from rig.product import CHECKED, ROOT, Outcome, environment, gfxbudget
from rig.workload import Workload

BUDGET = "title: Skyforge\nbudgets:\n  gpu_load: 99%\n  overdraw: 2\n"
HOST_BUDGET = """\
title: Cube
budgets: {draw_calls: 1, primitives_per_frame: 12, attachment_bytes_per_frame: watch}
scenes:
  cube:
    host: {run: [./game.x86_64], skip: 2, frames: 5}
"""
GODOT = ["godot3-runner", "--audio-driver", "Dummy", "--fixed-fps", "60"]


def shell(*command: object, cwd: Path, env: dict | None = None, expect: int | None = 0) -> Outcome:
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1800,
    )
    assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return Outcome(done.returncode, done.stdout, done.stderr)


def git(*arguments: object, cwd: Path) -> str:
    author = "-c", "user.name=test", "-c", "user.email=test@localhost"
    return shell(needs.program("git"), *author, *arguments, cwd=cwd).out.strip()


def write_title(folder: Path) -> Path:
    """skyforge.yaml, and generated captures of an OPPO R15 that pass, fail and are empty."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "skyforge.yaml").write_text(BUDGET)
    streamline.write_workload(folder / "light.csv", Workload())
    streamline.write_workload(folder / "heavy.csv", Workload(fragments=1125e6))
    (folder / "empty.csv").touch()
    return folder


def write_cube(build: Path, size: int = 64) -> Path:
    """A Linux build whose game is vkcube, in a square window."""
    build.mkdir(parents=True, exist_ok=True)
    game = build / "game.x86_64"
    game.write_text(f"#!/bin/sh\nexec {needs.program('vkcube')} --width {size} --height {size}\n")
    game.chmod(0o755)
    return build


def write_camp(build: Path, **settings: object) -> Path:
    """A build of the demo's Godot game, with these of its settings changed."""
    needs.program(GODOT[0])
    shutil.copytree(ROOT / "ci/demo/game", build, dirs_exist_ok=True)
    lines = [f"{name}={json.dumps(value)}\n" for name, value in settings.items()]
    (build / "override.cfg").write_text("[camp]\n" + "".join(lines))
    return build


def write_host_title(folder: Path, size: int = 64) -> Path:
    """skyforge.yaml and the two builds of the host examples. A size over 64 is a regression."""
    needs.program("Xvfb")
    write_cube(folder / "build/linux", size)
    write_cube(folder / "build/linux-base")
    (folder / "skyforge.yaml").write_text(HOST_BUDGET)
    return folder


def programs_on_path(folder: Path) -> dict[str, str]:
    folder.mkdir(parents=True)
    (folder / "gfxbudget").symlink_to(CHECKED)
    (folder / "gfxbudget-ci").symlink_to(ROOT / "ci/gfxbudget-ci")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def note_arguments_of(name: str, folder: Path, real: object = "true") -> dict[str, str]:
    """A PATH on which the program first adds its arguments, each with a NUL, to `arguments`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).unlink(missing_ok=True)
    (folder / name).write_text(
        f'#!/bin/sh\nprintf "%s\\0" "$@" >>"{folder}/arguments"\nexec "{real}" "$@"\n'
    )
    (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def with_password(url: str, server: Postgres, password: str) -> str:
    """The URL of the same database, for a role that must give the password."""
    role = server.new_name("job")
    sql(url, f"CREATE ROLE {role} LOGIN PASSWORD '{password}' IN ROLE with_password")
    sql(url, f"GRANT CREATE ON SCHEMA public TO {role}")
    return url.replace(f"//{OWNER}@", f"//{role}@")


def commits_in(history: object, **env: object) -> set[str]:
    rows = gfxbudget("history", "export", "--history", history, env=env, expect=0).out
    return {row["commit"] for row in csv.DictReader(rows.splitlines())}


def needs_git_checkout() -> None:
    if not (ROOT / ".git").exists():
        needs.missing("a git checkout")


@contextlib.contextmanager
def shared_compiler() -> Iterator[dict]:
    """The variables for a build from nothing that compiles only what no other build has.

    ccache goes by content and flags, so a missing or faulty file fails as it would without it.
    `ci/bootstrap test` fills the same cache. Builds take turns, or each would find it empty.
    """
    needs.program("make")
    cache = ROOT / "build/ccache"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "turn.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield {
            "CC": f"{needs.program('ccache')} cc",
            "CCACHE_DIR": cache,
            "CCACHE_NOHASHDIR": 1,
            "CCACHE_SLOPPINESS": "locale",
            "WERROR": "-Werror",
            "MAKEFLAGS": f"-s -j{os.cpu_count()}",
        }
