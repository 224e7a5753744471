"""The checks that keep includes and calls running one way."""

from pathlib import Path

import pytest

from rig import ci, needs
from rig.product import ROOT, Outcome


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("config/a.c", '"base/error.h"', None),
        ("base/a.c", '"config/budget.h"', "may include only"),
        ("capture/apc/a.h", '"measure/window.h"', "may include only"),
        ("extra/a.c", '"base/error.h"', "has no place"),
        ("agent/a.c", '"target/android/adb.h"', None),
        ("tracer/a.c", '"tracer/a.h"', None),
        ("cli/a.c", '"agent/a.h"', "may include only"),
        ("cli/a.c", '"tracer/a.h"', "may include only"),
        ("tracer/a.c", '"agent/a.h"', "may include only"),
        ("agent/a.c", '"tracer/a.h"', "may include only"),
        ("runner/a.c", '"target/target.h"', None),
        ("runner/a.h", '"target/android/adb.h"', "any kind of target"),
        ("history/a.c", "<sqlite3.h>", None),
        ("trend/a.c", "<sqlite3.h>", "may use SQLite"),
        ("trend/a.c", "<libpq-fe.h>", "may use PostgreSQL"),
    ],
)
def test_a_folder_includes_only_what_it_may_know(tmp_path, file, header, complaint):
    write(tmp_path, {file: f"#include {header}"})
    code = 1 if complaint else 0
    said = ci.shell("sh", ROOT / "ci/check-layers", tmp_path, cwd=ROOT, expect=code).text
    assert complaint in said if complaint else said == ""


def check_circles(folder: Path, files: dict[str, str], expect: int) -> Outcome:
    write(folder, files)
    for source in folder.rglob("*.c"):
        ci.shell(needs.program("cc"), "-c", source, cwd=source.parent)
    return ci.shell("sh", ROOT / "ci/check-circles", folder, folder, cwd=ROOT, expect=expect)


def calling(caller: str, called: str) -> str:
    return f"void {called}(void);\nvoid {caller}(void) {{ {called}(); }}"


def test_calls_in_a_circle_are_named_until_it_is_opened(tmp_path):
    files = {"x/a.c": calling("a", "b"), "x/b.c": calling("b", "c"), "y/z/c.c": calling("c", "a")}
    said = check_circles(tmp_path, files | {"x/d.c": calling("d", "a")}, expect=1).out
    heading, *named = said.splitlines()
    assert "call each other" in heading and set(map(str.strip, named)) == set(files)

    (tmp_path / "y/z/c.c").unlink()
    check_circles(tmp_path, {}, expect=0)


def test_headers_in_a_circle_are_named_until_it_is_opened(tmp_path):
    files = {"x/a.h": '#include "x/b.h"', "x/b.h": '#include "x/a.h"'}
    heading, *named = check_circles(tmp_path, files, expect=1).out.splitlines()
    assert "include each other" in heading and set(map(str.strip, named)) == set(files)
    check_circles(tmp_path, {"x/b.h": ""}, expect=0)


def test_a_table_may_list_the_rows_that_call_it(tmp_path):
    table = "extern const int row;\nconst int *rows[] = {&row};\nvoid helper(void) {}"
    row = "const int row = 1;\n" + calling("command", "helper")
    check_circles(tmp_path, {"x/table.c": table, "x/row.c": row}, expect=0)


def test_a_source_that_was_not_compiled_is_no_pass(tmp_path):
    write(tmp_path, {"x/a.c": ""})
    done = ci.shell("sh", ROOT / "ci/check-circles", tmp_path, tmp_path, cwd=ROOT, expect=None)
    assert done.code != 0 and "x/a.o" in done.err
