"""`history import` and `history export`."""

import csv
import gzip
import io
import sqlite3
import subprocess
from contextlib import closing

import pytest

from rig.history import COLUMNS, History, steady
from rig.product import CHECKED, environment, gfxbudget
from rig.workload import Workload

HEADER = ",".join(COLUMNS)
ROWS = [
    ("2026-03-04", "a1", "r15", "forêt", "fps", "59.125"),
    ("2026-03-25", "b2", "r15", "forêt", "bandwidth.p95", "3100000000"),
    ("2026-04-02", "c3", "s10", "cave", "gpu_ms", "1234.5"),
]
EXPORT = f"{HEADER},title,branch\n" + "".join(
    f"{date}T00:00:00Z,{','.join(rest)},*,*\n" for date, *rest in ROWS
)


def table(columns=COLUMNS, dates=None, values=None, **dialect):
    dates = dates or [row[0] for row in ROWS]
    values = values or [row[-1] for row in ROWS]
    rows = [(d, *row[1:-1], v) for d, row, v in zip(dates, ROWS, values, strict=True)]
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([columns, *rows])
    return text.getvalue()


FORMS = {
    "clean": table(),
    "bom": table().encode("utf-8-sig"),
    "crlf": table(lineterminator="\r\n"),
    "utf-16": table(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + table()).encode("utf-16-be"),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "decimal commas": table(delimiter=";", values=["59,125", "3100000000", "1234,5"]),
    "quoted decimal commas": table(values=["59,125", "3,1E+09", "1234,5"]),
    "grouped": table(values=["59.125", "3,100,000,000", "1,234.5"]),
    "grouped by dots": table(delimiter=";", values=["59,125", "3.100.000.000", "1.234,5"]),
    "grouped by spaces": table(delimiter=";", values=["59,125", "3 100 000 000", "1\u00a0234,5"]),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "empty columns and rows": table(lineterminator=",,\n") + ",,,,,,,\n\n",
    "title rows": "Nightly results\n\nSkyforge,2026\n" + table(),
    "upper case": table([name.upper() for name in COLUMNS]).replace("fps", "FPS"),
    "spaces": table().replace(",", " , "),
    "other columns": "".join(f"note,{line}\n" for line in table().splitlines()),
    "no final newline": table().rstrip(),
    "gzip": gzip.compress(table().encode(), mtime=0),
    "month first": table(dates=["3/4/2026", "3/25/2026", "4/2/2026"]),
    "day first": table(dates=["04/03/2026", "25/03/2026", "02/04/2026"]),
    "dotted": table(dates=["04.03.2026", "25.03.26", "2.4.2026 00:00"]),
    "mixed dates": table(dates=["Mar 4, 2026", "2026-03-25T01:00:00+01:00", "1775088000"]),
}
FAULTS = {
    "no number": (table(values=["1", "2e9", "n/a"]), "line 4, column 6 (value): 'n/a'"),
    "not finite": (table(values=["1", "inf", "3"]), "line 3"),
    "no value": (table(values=["1", "", "3"]), "line 3"),
    "no date": (table(dates=["2026-03-04", "2026-02-30", "x"]), "line 3: the date '2026-02-30'"),
    "no scene": (table().replace("cave", ""), "line 4: 'scene' is empty"),
    "short row": (table() + "2026-05-01,d4\n", "line 5"),
    "missing column": (table().replace("metric", "name"), "no header row"),
    "two values": (table() + ",".join(ROWS[0]) + "1\n", "line 5: an earlier line"),
    "ambiguous number": (table(values=["1,234", "2e9", "3"]), "line 2, column 6 (value): '1,234'"),
    "ambiguous date": (table(dates=["03/04/2026"] * 3), "line 2: the date '03/04/2026' is ambig"),
    "both orders": (table(dates=["13/4/2026", "4/13/2026", "1/1/2026"]), "round than line 2"),
    "too wide": (table() + "," * 16384, "limit of 16384 columns"),
    "bad flag": (f"{HEADER},throttled\n{','.join(ROWS[0])},maybe\n", "line 2: 'throttled'"),
}


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def load(history, content, *flags, **options):
    path = history.folder / "nuit été.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return history.load(path, *flags, **options)


def assert_round_trip(history):
    copy = History(history.folder)
    copy.path = history.folder / "copy.db"
    load(copy, history.export())
    assert copy.export() == history.export() and copy.alarms() == history.alarms()
    return copy


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it(history, form):
    load(history, FORMS[form])
    assert history.export() == EXPORT


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_row_names_its_line_and_imports_nothing(history, fault):
    content, message = FAULTS[fault]
    history.seed(steady(2))
    stored = history.path.read_bytes()
    said = load(history, content, expect=2).err
    assert message in said and "nuit été.csv" in said and "nothing was imported" in said
    assert history.path.read_bytes() == stored


def test_an_optional_column_is_known_however_its_name_is_spaced(history):
    history.load(history.table([(*ROWS[0], "QP1A", "70")], (*COLUMNS, "OS Build", "budget-max")))
    assert [(row["os_build"], row["budget_max"]) for row in history.rows()] == [("QP1A", "70")]


def test_a_bad_file_creates_no_history(history):
    load(history, FAULTS["no number"][0], expect=2)
    history.load(history.folder / "missing.csv", expect=2)
    assert not history.path.exists()


def test_importing_again_changes_nothing(history):
    assert load(history, table(), "--json", "-").json["imported"] == 3
    stored = history.path.read_bytes()
    assert load(history, table(), "--json", "-").json == {"format": 1, "imported": 0, "known": 3}
    assert history.path.read_bytes() == stored


def test_flags_name_the_rows_without_a_title_or_branch_and_narrow_the_export(history):
    scopes = [("", ""), ("Other", "dev"), ("*", "*")]
    rows = [(*row, *scope) for row, scope in zip(ROWS, scopes, strict=True)]
    path = history.table(rows, (*COLUMNS, "title", "branch"))
    history.load(path, "--title", "Skyforge", "--branch", "main")
    assert [(r["title"], r["branch"]) for r in history.rows()] == [
        ("Skyforge", "main"),
        *scopes[1:],
    ]
    assert [row["commit"] for row in history.rows("--title", "Other")] == ["b2", "c3"]
    assert [row["commit"] for row in history.rows("--branch", "main")] == ["a1", "c3"]
    assert_round_trip(history)


def test_a_recorded_history_survives_a_round_trip_with_its_verdicts(history):
    history.budget["metrics"] = {"thrift": {"formula": "100 / overdraw", "worse": "lower"}}
    history.budget["budgets"] = {"overdraw": 9, "thrift": "watch"}
    history.seed(steady(2, 30), serial="R58", os_build="a", driver="b")
    history.gate(2.6, "--branch", "main", expect=1)
    last = {row["metric"]: row for row in assert_round_trip(history).rows()}
    assert (last["overdraw"]["budget_max"], last["overdraw"]["regressed_from"]) == ("9", "2")
    assert (last["thrift"]["worse"], last["bandwidth"]["gated"]) == ("lower", "0")


def test_numbers_come_back_to_the_last_bit(history):
    values = [1.234, 0.1 + 0.2, -1 / 3, 1e-300, 1.7e308, 2.0**53 - 1, 0.0]
    history.seed(values)
    assert [float(row["value"]) for row in assert_round_trip(history).rows()] == values


def test_a_formula_is_exported_as_text_and_imports_back_unchanged(history):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x","y")', "\t=1", "\r=1", " =1"]
    others = ["'=1", "''-1", "'quoted'", "*", "a;=1", "two\r\nlines", "森林", "end "]
    date, _ = history.next_night()
    command = [*history.check_command(Workload()), "--record", "--date", date]
    for text in formulas + others:
        history.run(*command, f"--commit={text}", f"--branch={text}", f"--scene={text}")
    for row, text in zip(history.rows(metric="overdraw"), formulas, strict=False):
        assert row["commit"] == row["branch"] == row["scene"] == f"'{text}"
    with closing(sqlite3.connect(assert_round_trip(history).path)) as database:
        for query in "commit_id FROM runs", "branch FROM runs", "scene FROM series":
            assert {text for (text,) in database.execute(f"SELECT {query}")} == {*formulas, *others}


def test_an_export_to_a_full_disk_is_an_error(history):
    history.seed(steady(2))
    with open("/dev/full", "w") as full:
        command = [CHECKED, "history", "export", "--history", history.path]
        done = subprocess.run(command, env=environment(), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3 and b"cannot write" in done.stderr


def test_the_first_fault_of_a_long_file_is_named_and_nothing_is_added(history):
    """The rows are added in batches of 65,536, here 256 on each of 256 lines."""
    columns = (*COLUMNS[:4], *(f"cost_{n}" for n in range(256)))
    rows = [("2026-03-04", f"a{n}", "r15", "cave", *[60] * 256) for n in range(257)]
    history.load(history.table(rows[:1], columns))
    faults = [(*rows[200][:-1], 30), (*rows[0][:-1], "fast")]
    said = history.load(history.table(rows + faults, columns), expect=2).err
    assert "line 259: an earlier line" in said and len(history.rows()) == 256
    assert "65280 new, 256 there already" in history.load(history.table(rows[:256], columns)).out


def test_a_teams_metric_of_the_first_release_keeps_its_spelling_and_has_no_unit(tmp_path):
    rows = [
        f"2026-03-{day},c{day},r15,cave,{name},{9000 if day > 22 else 6000}\n"
        for day in range(10, 30)
        for name in ("load_time", "Draw_Calls")
    ]
    (tmp_path / "old.csv").write_text(f"{HEADER}\n{''.join(rows)}")
    history = ("--history", tmp_path / "history.db")
    gfxbudget("history", "import", tmp_path / "old.csv", *history)
    alarms = [line.split()[4:] for line in gfxbudget("backtest", *history).out.splitlines()[1:3]]
    assert alarms == [[name, "6000", "9000", "+50.0%"] for name in ("Draw_Calls", "load_time")]
