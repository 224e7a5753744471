"""Titles and devices match in a history as they do in budget files, on both stores."""

import shutil

import pytest

from rig import measuring, postgres
from rig.history import COLUMNS, History, execute, regression, steady

LEVELS = [*steady(2, 30), 2.6, 2.6, 2.6, 2.6, 2.6, 2.6]


@pytest.fixture
def history(tmp_path, store):
    return History(tmp_path, location=store)


def seed(history, values, title, device):
    rows = [(*history.next_night(), device, "forest", "overdraw", v, title, "main") for v in values]
    return history.load(history.table(rows, (*COLUMNS, "title", "branch")), "--json", "-").json


@pytest.fixture
def two_spellings(history):
    """As an earlier release stored them: the spelling changes on the night of a regression."""
    seed(history, LEVELS[:30], "Sky Forge", "PHONE")
    seed(history, LEVELS[30:], "x", "x")
    store = postgres.sql if isinstance(history.path, str) else execute
    store(
        history.path,
        "UPDATE runs SET title='sky_forge' WHERE title='x';"
        "UPDATE series SET title='sky_forge', device='Phone' WHERE title='x'",
    )
    history.budget["title"] = "sky-forge"
    return history


def test_another_spelling_goes_on_with_the_series_and_its_failure(history):
    seed(history, LEVELS, "SKYFORGE", "Phone")
    assert history.gate(2.6, "--branch", "main", expect=1)["verdict"] == "fail"
    rows = history.rows("--title", "skyForge", metric="overdraw")
    assert [(row["title"], row["device"]) for row in rows] == [("SKYFORGE", "Phone")] * 37


def test_an_import_knows_its_values_under_any_spelling(history):
    night = ("2026-03-04", "a1")
    rows = [(*night, device, "cave", "fps", 60) for device in ("Pixel 6a", "pixel_6A", "pixel6a")]
    assert history.load(history.table(rows), "--json", "-").json["known"] == 1
    said = history.load(history.table([(*night, "pixel-6a", "cave", "fps", 30)]), expect=2).err
    assert "another value" in said
    assert [row["device"] for row in history.rows()] == ["Pixel 6a", "pixel6a"]


def test_only_ascii_letters_are_folded_in_either_store(history):
    for title in ("Élan Vital", "élan vital"):
        seed(history, [2], title, "phone")
    assert [row["title"] for row in history.rows("--title", "Élan-VITAL")] == ["Élan Vital"]


def test_two_stored_spellings_are_one_series_to_the_gate(two_spellings):
    check = regression(two_spellings.check(2.6, "--branch", "main", expect=1))
    assert check["verdict"] == "fail" and "last good commit c30" in check["message"]
    (alarm,) = two_spellings.alarms()
    assert (alarm["device"], alarm["value"]) == ("Phone", 2.6)
    assert len(two_spellings.rows("--title", "SKY FORGE")) == len(LEVELS)


def test_two_stored_spellings_give_the_trend_and_tune_of_one(two_spellings, stores):
    plain = History(two_spellings.folder, location=stores.new("sqlite"))
    seed(plain, LEVELS, "sky_forge", "Phone")
    two_spellings.budget["budgets"] = {"overdraw": 9}
    for command in (
        ("trend", "--out", plain.folder / "trend"),
        ("tune", "--budget", two_spellings.budget_file),
    ):
        expected = plain.run(*command, "--json", "-").out
        assert "overdraw" in expected
        assert two_spellings.run(*command, "--json", "-").out == expected


def test_list_shows_both_spellings_and_rename_makes_one_of_them(two_spellings):
    assert "PHONE = Phone" in two_spellings.run("history", "list").out
    two_spellings.run("history", "rename", "--title", "sky forge", "--to", "Sky-Forge")
    two_spellings.run("history", "rename", "--device", "phone", "--to", "phone")
    (series,) = two_spellings.run("history", "list", "--json", "-").json["series"]
    assert (series["title"], series["device"], series["values"]) == ("Sky-Forge", "phone", 36)


@pytest.fixture
def old(tmp_path):
    """As an earlier release could store it: each spelling has its own value for one run."""
    old = History(tmp_path, location=tmp_path / "old.db")
    names = [("Pixel 6a", "Sky"), ("x", "Sky"), ("x", "y")]
    rows = [
        ("2026-03-04", "a1", device, "forest", "overdraw", value, title)
        for value, (device, title) in enumerate(names, 2)
    ]
    old.load(old.table(rows, (*COLUMNS, "title")))
    execute(
        old.path,
        "UPDATE series SET device='pixel-6a' WHERE device='x';"
        "UPDATE series SET title='SKY' WHERE title='y';"
        "UPDATE runs SET title='SKY' WHERE title='y'",
    )
    return old


def names_and_values(history):
    return [(row["device"], row["title"], row["value"]) for row in history.rows()]


@pytest.mark.parametrize("how", ["import", "merge"])
def test_a_copy_keeps_each_spellings_value_for_one_run(history, old, tmp_path, how):
    (tmp_path / "old.csv").write_text(old.export())
    for known in 0, 3:
        source = tmp_path / "old.csv" if how == "import" else old.path
        assert history.run("history", how, source, "--json", "-").json["known"] == known
    assert names_and_values(history) == [
        ("Pixel 6a", "Sky", "2"),
        ("pixel-6a", "Sky", "3"),
        ("pixel-6a", "SKY", "4"),
    ]


def test_rename_parts_two_things_that_differed_only_in_spelling(history, old):
    history.run("history", "merge", old.path)
    for rename in ("--device", "Pixel 6a", "--to", "spare"), ("--title", "SKY", "--to", "Sea"):
        assert "rename one with --exact" in history.run("history", "rename", *rename, expect=2).err
        history.run("history", "rename", *rename, "--exact")
    assert names_and_values(history) == [
        ("pixel-6a", "Sky", "3"),
        ("spare", "Sky", "2"),
        ("pixel-6a", "Sea", "4"),
    ]


def test_the_trend_refuses_two_profiles_that_the_history_takes_for_one(old):
    twins = [shutil.copy(measuring.profile(old.folder), old.folder / f"{n}.yaml") for n in "Aa"]
    flags = ["--budget", old.budget_file, "--devices", twins[0], "--devices", twins[1]]
    said = old.run("trend", "--out", old.folder / "site", *flags, expect=2).err
    assert "'A' and 'a' would be one in a history" in said
