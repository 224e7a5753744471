"""A real Git repository whose commits hold a game's builds, and `gfxbudget bisect` in it."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path

from rig import needs
from rig.product import CHECKED, Outcome, environment, gfxbudget

FETCH = 'git archive "$GFXBUDGET_COMMIT" | tar -x -C "$GFXBUDGET_BUILD_DIR"'
FIRST_DATE = 1767225600  # 2026-01-01


class Repository:
    """`commits` are the hashes in the order of making. Set `flags` and `env` for the search."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.out = folder / "repository", folder / "search"
        self.folder.mkdir()
        self.commits: list[str] = []
        self.flags: dict[str, object] = {}
        self.env: Mapping[str, object] = {}
        self.git("init", "--initial-branch", "main")

    def git(self, *arguments: object, stdin: bytes = b"") -> str:
        command = [needs.program("git"), *map(str, arguments)]
        options = {"cwd": self.folder, "env": environment(), "input": stdin}
        return subprocess.check_output(command, **options).decode().strip()

    def commit(
        self,
        files: Mapping[str, bytes | str],
        subject: str | None = None,
        author: str = "Example Author",
        parents: list[int] | None = None,
    ) -> int:
        """Moves main to a commit that holds just these files, and gives its number."""
        number = len(self.commits)
        parents = [number - 1][:number] if parents is None else parents

        def data(content: bytes | str) -> bytes:
            raw = content.encode() if isinstance(content, str) else content
            return b"data %d\n%s\n" % (len(raw), raw)

        who = f"{author} <author@example.com> {FIRST_DATE + 3600 * number} +0000"
        stream = f"commit refs/heads/main\ncommitter {who}\n".encode()
        stream += data(subject or f"Change {number}")
        for place, parent in enumerate(parents):
            stream += f"{'merge' if place else 'from'} {self.commits[parent]}\n".encode()
        stream += b"deleteall\n"
        for name, content in files.items():
            stream += f"M 755 inline {name}\n".encode() + data(content)
        self.git("fast-import", "--quiet", "--force", stdin=stream)
        self.commits.append(self.git("rev-parse", "main"))
        return number

    def arguments(self, **changes: object) -> list[str]:
        """A value of True is a switch."""
        flags = {"good": self.commits[0], "bad": "main", "fetch": FETCH, "out": self.out}
        words = ["bisect"]
        for name, value in (flags | self.flags | changes).items():
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return words

    def bisect(self, expect: int | None = 0, **changes: object) -> Outcome:
        arguments = self.arguments(**changes)
        outcome = gfxbudget(*arguments, env=self.env, cwd=self.folder, expect=expect, timeout=900)
        assert not (self.out / ".gfxbudget-builds").exists()
        return outcome

    def start(self, **changes: object) -> subprocess.Popen:
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [CHECKED, *self.arguments(**changes)]
        return subprocess.Popen(command, env=environment(self.env), cwd=self.folder, **streams)

    @property
    def result(self) -> dict:
        return json.loads((self.out / "bisect.json").read_text())

    def number(self, commit: dict) -> int:
        return self.commits.index(commit["commit"])

    @property
    def first_bad(self) -> int:
        assert "candidates" not in self.result
        return self.number(self.result["first_bad"])

    @property
    def candidates(self) -> list[int]:
        assert "first_bad" not in self.result
        return [self.number(commit) for commit in self.result["candidates"]]

    @property
    def errors(self) -> dict[int, str]:
        """By commit, why its last failed try failed."""
        builds = self.result["builds"]
        return {self.number(b): t["error"] for b in builds for t in b["tries"] if "error" in t}
