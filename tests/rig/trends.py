"""Small generated histories, and a reader for the trend report made of one."""

import csv
import json
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rig.browser import Document
from rig.nights import date_of
from rig.product import Outcome, gfxbudget


def commit_of(night: int) -> str:
    return f"c{night:03}"


def noisy(*levels: tuple[int, float], noise: float = 0.004, seed: int = 1) -> list[float]:
    """So many nights at each level."""
    chance = random.Random(seed)
    return [level * chance.gauss(1, noise) for nights, level in levels for _ in range(nights)]


@dataclass
class History:
    folder: Path
    rows: list[dict] = field(default_factory=list)

    def add(self, values: Iterable[float | None], **columns) -> "History":
        """A value for each night, or None. A column is one text, or a function of the night."""
        names = {"device": "phone", "scene": "forest", "metric": "overdraw"}
        columns = {"date": date_of, "commit": commit_of} | names | columns
        for night, value in enumerate(values):
            if value is not None:
                row = {
                    key: cell(night) if callable(cell) else cell for key, cell in columns.items()
                }
                self.rows.append(row | {"value": value})
        return self

    def save(self) -> Path:
        path, table = self.folder / "history.db", self.folder / "history.csv"
        if self.rows:
            with table.open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, sorted({key for row in self.rows for key in row}))
                writer.writeheader()
                writer.writerows(self.rows)
            gfxbudget("history", "import", table, "--history", path, expect=0)
            self.rows.clear()
        return path

    def trend(self, *flags, expect: int = 0, env: dict | None = None) -> "Trend":
        out = self.folder / "trend"
        files = ("--history", self.save(), "--out", out)
        return Trend(out, gfxbudget("trend", *files, *flags, expect=expect, env=env))

    def tune(self, budget: Path, *flags, expect: int = 0) -> Outcome:
        return gfxbudget(
            "tune", "--history", self.save(), "--budget", budget, *flags, expect=expect
        )


@dataclass
class Trend:
    folder: Path
    outcome: Outcome

    @property
    def json(self) -> dict:
        return json.loads((self.folder / "trend.json").read_text())

    @property
    def states(self) -> dict[str, str]:
        return {series["scene"]: series["state"] for series in self.json["series"]}

    @property
    def pages(self) -> list[Path]:
        return sorted(self.folder.rglob("*.html"))

    def part(self, pattern: str, page: str = "index.html") -> list[Document]:
        found = re.findall(pattern, (self.folder / page).read_text(), re.DOTALL)
        return [Document(markup) for markup in found]

    def section(self, name: str) -> Document:
        return self.part(rf'<h2 id="{name}">.*?(?=<h2|</main>)')[0]

    @property
    def openings(self) -> tuple[str, str]:
        """What the front page and the terminal say first."""
        return self.part("<h1>.*?</h1>")[0].text, self.outcome.out.splitlines()[0]

    @property
    def cards(self) -> list[str]:
        """The text of each commit range on the front page."""
        return [card.text for card in self.part(r"<details.*?</details>")]
