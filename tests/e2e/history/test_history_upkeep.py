"""`history list`, `delete`, `rename` and `merge`, on both stores."""

import pytest

from rig.history import COLUMNS, History, regression, steady, write_sample
from rig.host_history import HostHistory, blamed, shadow, sky, world

SCOPED = (*COLUMNS, "title", "branch")
ROWS = [
    ("2026-03-04T01:00:00Z", "4f2a91c07be3", "r15", "forest", "fps", "60", "Skyforge", "main"),
    ("2026-03-04T01:00:00Z", "4f2a91c07be3", "s10", "forest", "fps", "50", "Skyforge", "main"),
    ("2026-03-04T23:59:59Z", "4f2a00000000", "r15", "cave", "fps", "40", "Skyforge", "dev"),
    ("2026-03-05T00:00:00Z", "1200", "r15", "forest", "fps", "59", "Skyforge", "main"),
    ("2026-03-05T00:00:00Z", "1200", "r15", "forest", "fps.min", "31", "Skyforge", "main"),
    ("2026-03-06T00:00:00Z", "12001", "r15", "forest", "fps", "30", "Other", "main"),
    ("2026-03-07T00:00:00Z", "e5", "r15", "forest", "fps", "58", "*", "*"),
]
SELECTIONS = {
    "--commit 4f2a91c": [0, 1],
    "--commit 4f2a91c07be3aaaaaaaa": [0, 1],
    "--commit 1200": [3, 4],
    "--date 2026-03-04": [0, 1, 2],
    "--date 2026-03-04T01:00:00Z": [0, 1],
    "--date 2026-03-05..2026-03-06": [3, 4, 5],
    "--date ..2026-03-04 --date 2026-03-07..": [0, 1, 2, 6],
    "--date 2026-03-04 --device R15": [0, 2],
    "--scene cave": [2],
    "--metric fps.min": [4],
    "--branch origin/main --metric fps": [0, 1, 3, 5],
    "--title other --title *": [5, 6],
}
REFUSED = {
    "delete": "needs a selection: --commit",
    "delete --scene forrest": "has no scene 'forrest' (did you mean 'forest'?)",
    "delete --device r15 --device nexus": "has no device 'nexus'",
    "delete --commit 4f2a": "it may be '4f2a91c07be3' or '4f2a00000000'",
    "delete --commit 4f2": "has no run of the commit '4f2'",
    "delete --date 2025-03-04": "has no run of the date '2025-03-04'",
    "delete --date ..": "a range needs",
    "delete --date 03/04/2026": "ambiguous",
    "delete --scene cave --device s10": "nothing matches: no value",
    "rename --to x": "needs --scene, --device, --metric or --title",
    "rename --scene cave --device r15 --to x": "cannot be renamed at once",
    "rename --scene caves --to x": "has no scene 'caves' (did you mean 'cave'?)",
    "rename --scene cave --title Other --to x": "no scene 'cave' in the title 'Other'",
    "rename --device s10 --to r15": "(1 in all): fps in forest on s10 is 50 on 2026-03-04T01:00:00Z"
    " (commit 4f2a91c07be3), where the other is 60",
    "rename --metric fps --to bandwidth": "which may not be in the unit of bandwidth",
}


@pytest.fixture
def history(tmp_path, store):
    return History(tmp_path, location=store)


@pytest.fixture
def filled(history):
    history.load(history.table(ROWS, SCOPED))
    return history


def rows(history):
    return sorted(tuple(row[name] for name in SCOPED) for row in history.rows())


def upkeep(history, *words, expect=0):
    return history.run("history", *words, "--json", "-", expect=expect)


def test_list_shows_the_names_runs_and_series(filled):
    listed = upkeep(filled, "list")
    lines = [" ".join(line.split()) for line in listed.err.splitlines()]
    assert lines[0].endswith(": 7 values of 5 runs, in 6 series")
    assert {"device r15 6 2026-03-04 2026-03-07", "Metrics: fps, fps.min"} < set(lines)
    assert [(run["commit"], run["values"]) for run in listed.json["runs"]] == [
        ("4f2a91c07be3", 2),
        ("4f2a00000000", 1),
        ("1200", 2),
        ("12001", 1),
        ("e5", 1),
    ]
    assert listed.json["series"][0] == {
        **{"title": "Skyforge", "branch": "main", "device": "r15", "scene": "forest"},
        **{"metric": "fps", "unit": "number", "values": 2},
        **{"first": "2026-03-04T01:00:00Z", "last": "2026-03-05T00:00:00Z"},
    }
    narrowed = upkeep(filled, "list", "--title", "Skyforge", "--scene", "forest")
    assert narrowed.json["values"] == 4 and "leaves out 1 series without a title" in narrowed.err


def test_delete_removes_just_what_is_selected(filled):
    table = filled.table(ROWS, SCOPED)
    for selection, chosen in SELECTIONS.items():
        assert upkeep(filled, "delete", *selection.split()).json["values"] == len(chosen), selection
        assert rows(filled) == sorted(r for i, r in enumerate(ROWS) if i not in chosen), selection
        filled.load(table)


def test_a_wrong_request_says_why_and_changes_nothing(filled):
    for words, message in REFUSED.items():
        assert message in upkeep(filled, *words.split(), expect=2).err, words
    assert rows(filled) == sorted(ROWS)


def test_a_missing_history_is_not_created(history, stores):
    for words in ("list", "delete --scene a", "rename --scene a --to b"):
        upkeep(history, *words.split(), expect=3)
    upkeep(history, "merge", stores.new("sqlite"), expect=3)
    history.run("history", "export", expect=3)


def test_deleting_a_bad_night_leaves_no_trace(history):
    history.seed(steady(2, 30))
    before = history.export()
    history.gate(2.6, "--branch", "main", expect=1)
    for flags, advice in (["--dry-run"], "keep a copy first"), ([], "before the next deletion"):
        said = upkeep(history, "delete", "--commit", "c31", *flags).err
        assert advice in said and f"history merge {history.path} --history copy.db" in said
    assert history.export() == before
    assert regression(history.check(2, "--branch", "main"))["verdict"] == "pass"


def test_a_renamed_scene_keeps_its_standing_failure(history):
    nights = [(*history.next_night(), "phone", "woods", "overdraw", v) for v in steady(2, 30)]
    history.load(history.table(nights))
    history.seed([2.6, 2.6])
    assert regression(history.check(2.6))["verdict"] == "skipped"
    outcome = upkeep(history, "rename", "--scene", "woods", "--to", "forest").json
    assert (outcome["renamed"], outcome["joined"]) == (1, 1)
    assert regression(history.check(2.6, expect=1))["verdict"] == "fail"


@pytest.mark.parametrize(
    ("words", "column", "changes"),
    [
        ("--scene forest --title skyforge --to a'b", 3, dict.fromkeys((0, 1, 3, 4), "a'b")),
        ("--device R15 --to R15", 2, dict.fromkeys((0, 2, 3, 4, 5, 6), "R15")),
        ("--metric fps --to pace", 4, dict.fromkeys(range(7), "pace") | {4: "pace.min"}),
        ("--title other --to Skyforge", 6, {5: "Skyforge"}),
        ("--title * --to Other", 6, {6: "Other"}),
    ],
)
def test_rename_changes_one_name_and_nothing_else(filled, words, column, changes):
    upkeep(filled, "rename", *words.split())
    assert rows(filled) == sorted(
        (*row[:column], changes.get(i, row[column]), *row[column + 1 :])
        for i, row in enumerate(ROWS)
    )


def test_joining_titles_joins_their_runs_and_counts_what_both_had(history):
    night = ("2026-03-04T00:00:00Z", "a1", "r15")
    both = [(*night, "cave", "fps", "60", title, "main", "") for title in ("Old", "New")]
    only = (*night, "hall", "fps", "50", "Old", "main")
    both[0] = (*both[0][:-1], "https://ci.example.com/1")
    history.load(history.table([*both, (*only, "")], (*SCOPED, "url")))
    outcome = upkeep(history, "rename", "--title", "Old", "--to", "New").json
    assert (outcome["renamed"], outcome["joined"], outcome["known"]) == (2, 1, 1)
    assert rows(history) == [both[1][:-1], (*only[:-2], "New", "main")]
    (run,) = upkeep(history, "list").json["runs"]
    assert (run["title"], run["url"], run["values"]) == ("New", "https://ci.example.com/1", 2)


def test_a_metric_takes_the_direction_of_its_new_name_but_no_other_unit(history):
    history.seed([60], metric="framerate")
    history.seed([16], metric="tick", stored_unit="milliseconds")
    upkeep(history, "rename", "--metric", "framerate", "--to", "fps")
    assert history.rows(metric="fps")[0]["worse"] == "lower"
    said = upkeep(history, "rename", "--metric", "tick", "--to", "power", expect=2).err
    assert "is stored as milliseconds, but power in forest on phone as watts" in said
    history.seed([512], metric="megabytes")
    said = upkeep(history, "rename", "--metric", "megabytes", "--to", "memory_pss", expect=2).err
    assert "plain numbers such as 512, which may not be in the unit of memory_pss (bytes)" in said


def test_merging_moves_a_history_whole_there_and_back(tmp_path, history, stores):
    source = HostHistory(tmp_path)
    write_sample(source.path, 2)
    source.budget["passes"] = {"sky": {"draw_calls.max": 500}}
    source.night = 400
    source.record(world(), shadow(), sky(), nights=5)
    tied = [("2020-01-01", commit, "r15", "cave", "fps", 60, 1) for commit in ("z", "a", "m")]
    source.load(source.table(tied, (*COLUMNS, "quarantined")))
    back = History(tmp_path, location=stores.new("sqlite"))
    values = len(source.rows())
    assert upkeep(history, "merge", source.path).json["merged"] == values
    upkeep(back, "merge", history.path)
    assert back.export() == history.export() == source.export()
    assert upkeep(back, "list").json == upkeep(source, "list").json
    again = upkeep(history, "merge", source.path).json
    assert (again["merged"], again["known"], again["conflicts"]) == (0, values, 0)

    source.path = history.path
    result = source.record(world(), shadow(200), sky(), expect=1)
    assert blamed(regression(result, "draw_calls")) == [("1024x1024 depth", "grew", 100)]


def test_merging_keeps_the_historys_value_and_names_each_conflict(filled, tmp_path):
    other = History(tmp_path)
    new = ("2026-03-08T00:00:00Z", "f6", "r15", "forest", "fps", "57", "Skyforge", "main")
    changed = [(*ROWS[i][:5], "1", *ROWS[i][6:]) for i in (0, 2)]
    respelled = (*ROWS[1][:2], "S10", *ROWS[1][3:6], "SKYFORGE", "main")
    other.load(other.table([*changed, respelled, new], SCOPED))
    merged = upkeep(filled, "merge", other.path)
    assert [merged.json[count] for count in ("merged", "known", "conflicts")] == [1, 1, 2]
    assert merged.json["first_conflicts"] == [
        "fps in forest on r15 on 2026-03-04T01:00:00Z (commit 4f2a91c07be3): 1",
        "fps in cave on r15 on 2026-03-04T23:59:59Z (commit 4f2a00000000): 1",
    ]
    assert "Conflicts: 2" in merged.err and rows(filled) == sorted([*ROWS, new])


def test_merging_refuses_another_unit(history, tmp_path):
    other = History(tmp_path)
    other.seed([1], metric="tick", stored_unit="seconds")
    history.seed([900, 900], metric="tick", stored_unit="milliseconds")
    assert "'tick' is stored as seconds in" in upkeep(history, "merge", other.path, expect=2).err
    assert len(history.rows()) == 2


def test_a_dry_run_counts_as_the_real_one_does_and_changes_nothing(history, tmp_path):
    other = History(tmp_path)
    other.load(other.table(ROWS, SCOPED))
    assert upkeep(history, "merge", other.path, "--dry-run").json["merged"] == len(ROWS)
    history.run("history", "export", expect=3)
    history.load(history.table(ROWS[:3], SCOPED))
    for words in (
        ("merge", other.path),
        ("rename", "--scene", "cave", "--to", "forest"),
        ("delete", "--device", "s10"),
    ):
        before = history.export()
        planned = upkeep(history, *words, "--dry-run").json
        assert history.export() == before
        assert upkeep(history, *words).json == planned | {"dry_run": False}
        assert history.export() != before


def test_format_1_is_upgraded_only_by_a_real_change(tmp_path, stores):
    old, copy = History(tmp_path), History(tmp_path, location=stores.new("sqlite"))
    write_sample(old.path, 1)
    stored = old.path.read_bytes()
    upkeep(copy, "merge", old.path)
    assert copy.export() == old.export()
    copy.seed([2], metric="other")
    rename = ("rename", "--scene", "forest", "--to", "woods")
    for words in (("delete", "--commit", "a2"), rename, ("merge", copy.path)):
        upkeep(old, *words, "--dry-run")
    upkeep(old, "list")
    upkeep(old, "delete", "--scene", "absent", expect=2)
    assert old.path.read_bytes() == stored
    exported = old.export()
    upkeep(old, *rename)
    assert old.export() == exported.replace("forest", "woods")


def test_an_empty_file_stays_empty_so_that_the_gate_still_sees_a_failed_download(tmp_path):
    history = History(tmp_path)
    history.path.touch()
    for words in ("delete --scene a", "rename --scene a --to b"):
        assert "nothing matches" in upkeep(history, *words.split(), expect=2).err
    upkeep(history, "merge", history.path.with_name("absent.db"), expect=3)
    assert history.path.read_bytes() == b""
