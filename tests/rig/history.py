"""A history file with a budget, and the commands that fill it and gate against it."""

import csv
import io
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import yaml

from rig import measuring, streamline
from rig.nights import date_of
from rig.product import ROOT, Outcome, gfxbudget
from rig.workload import Workload

COLUMNS = ("date", "commit", "device", "scene", "metric", "value")


def execute(path: Path, script: str) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def query(path: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def write_sample(path: Path, format_number: int) -> None:
    execute(path, (ROOT / f"tests/stored/history-format-{format_number}.sql").read_text())


def downgrade_to_format_1(path: Path) -> None:
    sample = (ROOT / "tests/stored/history-format-1.sql").read_text()
    (series,) = re.findall(r"CREATE TABLE series .*?;", sample, re.DOTALL)
    execute(
        path,
        f"""ALTER TABLE points DROP COLUMN limit_is_auto;
        ALTER TABLE conditions DROP COLUMN quarantined;
        ALTER TABLE series RENAME TO newer; {series}
        INSERT INTO series SELECT id, title, branch, device, scene, metric, unit, worse FROM newer;
        DROP TABLE newer; PRAGMA user_version=1""",
    )


def steady(level: float, nights: int = 10) -> list[float]:
    """Within 0.5% of the level, which is their median."""
    return [level * (1 + 0.005 * (0, -1, 0.5, -0.5, 1)[night % 5]) for night in range(nights)]


def with_overdraw(overdraw: float) -> Workload:
    return Workload().but(fragments=overdraw * Workload().pixels)


def regression(result: dict, metric: str = "overdraw") -> dict:
    (scene,) = result["results"]
    (check,) = (c for c in scene["checks"] if (c["kind"], c["metric"]) == ("regression", metric))
    return check


class History:
    """Each seeded value and each check is a night of its own, with commits "c1", "c2" and on."""

    def __init__(self, folder: Path, device: str = "phone", location: object = None) -> None:
        self.folder, self.device = folder, device
        self.path = location or folder / "history.db"
        self.budget = {"title": "Skyforge", "budgets": {"overdraw": "watch"}}
        self.night = 0

    def run(self, *arguments: object, expect: int = 0, **options: object) -> Outcome:
        return gfxbudget(*arguments, "--history", self.path, expect=expect, **options)

    def table(self, rows: Iterable[Sequence], columns: Sequence[str] = COLUMNS) -> Path:
        path = self.folder / "rows.csv"
        with open(path, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *rows])
        return path

    def load(self, table: Path, *flags: object, **options: object) -> Outcome:
        return self.run("history", "import", table, *flags, **options)

    def export(self, *flags: object) -> str:
        return self.run("history", "export", *flags).out

    def rows(self, *flags: object, metric: str | None = None) -> list[dict]:
        rows = csv.DictReader(io.StringIO(self.export(*flags), newline=""))
        return [row for row in rows if metric in (None, row["metric"])]

    def next_night(self) -> tuple[str, str]:
        self.night += 1
        return date_of(self.night), f"c{self.night}"

    def seed(self, values: Iterable[float], metric: str = "overdraw", **more: object) -> None:
        """`more` gives further columns."""
        place = (self.device, "forest", metric)
        rows = [(*self.next_night(), *place, value, *more.values()) for value in values]
        self.load(self.table(rows, (*COLUMNS, *more)))

    @property
    def budget_file(self) -> Path:
        path = self.folder / "budget.yaml"
        path.write_text(yaml.safe_dump(self.budget))
        return path

    def check_command(self, work: Workload, **capture: object) -> list:
        path = streamline.write_workload(self.folder / "forest.csv", work, 0.2, **capture)
        device = measuring.profile(self.folder)
        return ["check", path, "--budget", self.budget_file, "--device", device]

    def check(self, overdraw: float, *flags: object, **options: object) -> dict:
        date, commit = self.next_night()
        night = ("--date", date, "--commit", commit, "--json", "-")
        command = self.check_command(with_overdraw(overdraw))
        return self.run(*command, *night, *flags, **options).json

    def gate(self, overdraw: float, *flags: object, **options: object) -> dict:
        """Records a night, and gives its regression check."""
        return regression(self.check(overdraw, "--record", *flags, **options))

    def alarms(self, *flags: object) -> list[dict]:
        return self.run("backtest", "--json", "-", *flags).json["alarms"]
