"""`history import` with a column for each metric, and with units."""

import pytest

from rig.history import History, steady

PLACE = "date,commit,device,scene"
NIGHT = "2026-03-04,a1,r15,forest"
EXPORTED = f"{PLACE},metric,value,title,branch\n2026-03-04T00:00:00Z,a1,r15,forest"
VALUES = {"bandwidth": 2.8e9, "frame_time.p90": 16.5, "visible_rate": 0.4, "fps": 59}


def wide(header, *lines):
    return f"{PLACE},{header}\n" + "".join(
        f"2026-03-{4 + day:02},c{day},r15,forest,{line}\n" for day, line in enumerate(lines)
    )


def long(header, *lines):
    return f"{PLACE},{header}\n" + "".join(f"{NIGHT},{line}\n" for line in lines)


def with_decimal_commas(text):
    return text.replace(",", ";").replace(".", ",").replace(",p90", ".p90")


IN_HEADER = wide("bandwidth (GB/s),frame_time.p90 [ms],visible_rate (%),fps", "2.8,16.5,0.4,59")
IN_CELLS = wide(",".join(VALUES), "2800 MB/s,0.0165 s,0.4%,59 fps")
FORMS = {
    "units in the header": IN_HEADER,
    "units in the cells": IN_CELLS,
    "decimal commas under the header's units": with_decimal_commas(IN_HEADER),
    "decimal commas before units": with_decimal_commas(IN_CELLS),
    "a cell's unit wins": IN_HEADER.replace("2.8", "2800MB/s"),
    "headings for people": wide(
        '"Bandwidth, GB/s",Frame time p90 (µs),Visible Rate %,FPS', "2.8,16500,0.4,59"
    ),
    "headings for programs": wide(
        "bandwidth\uff08GB/s\uff09,frame_time_p90_ms,visible_rate_percent,fps", "2.8,16.5,0.4,59"
    ),
    "nothing measured": wide(
        f"{','.join(VALUES)},power,overdraw", "2.8e9,16.5,0.4 %,59,,n/a", ",,,,-,"
    ),
    "a column of units": long(
        "metric,value,unit",
        "bandwidth,2.8,GB/s",
        "frame_time.p90,16.5,",
        "visible_rate,0.4,percent",
        "fps,59,frames",
    ),
    "units after the metrics and values": long(
        "metric,value (ms)",
        "bandwidth (GB/s),2.8",
        "frame_time.p90,16.5",
        "visible_rate,0.4%",
        "fps,59/s",
    ),
}
FAULTS = {
    "in doubt in a wide table": (
        wide("fps,bandwidth", "59,3e9", "59,2.8"),
        "line 3, column 6 (bandwidth): the unit of '2.8' is in doubt: write it, as in 5 GB/s, in "
        "the cell or in brackets after the column's name",
    ),
    "in doubt in a long table": (
        long("metric,value,title,branch", "bandwidth.p95,2.8,Skyforge,main"),
        "line 2, column 6 (value): the unit of '2.8' is in doubt: write it, as in 5 GB/s, in the "
        "cell or in a column 'unit'",
    ),
    "gigabytes in the form of an export": (f"{EXPORTED},bandwidth,2.8,*,*\n", "'2.8' is in doubt"),
    "megabytes in the form of an export": (f"{EXPORTED},bytes_per_frame,80,*,*\n", "is in doubt"),
    "a fraction or a percentage": (wide("gpu_load", "0.85"), "'0.85' is in doubt"),
    "seconds or milliseconds": (wide("frame_time", "0.016"), "'0.016' is in doubt"),
    "a limit in doubt": (long("metric,value,budget_max", "bandwidth,3 GB/s,5"), "7 (budget_max)"),
    "a name that may be the team's": (wide("memory_pss", "512"), "is your own, give --budget"),
    "bits": (wide("bandwidth (Gb/s)", "2.8"), "small b stands for bits"),
    "another kind": (wide("bandwidth (ms)", "2.8"), "'2.8 ms' is a time, but a bandwidth"),
    "no unit": (wide("overdraw (avg)", "2"), "column 5 (overdraw (avg)): unknown unit 'avg'"),
    "two kinds": (wide("heap", "3 MB", "4 ms"), "line 3, column 5 (heap): '4 ms' is a time"),
    "bare among sizes": (wide("heap", "3", "4 MB"), "line 2, column 5 (heap): the unit of '3'"),
    "text among numbers": (wide("heap", "3", "4", "crashed"), "line 4, column 5 (heap)"),
    "ambiguous number": (wide("bandwidth", '"1,234 GB/s"'), "is ambiguous"),
    "one metric twice": (wide("fps,FPS", "1,2"), "columns 5 and 6 both hold 'fps'"),
    "a limit of which metric": (wide("fps,budget_min", "59,30"), "'budget_min' is about one"),
    "only text": (wide("note", "fine"), "no column holds values"),
}


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def load(history, text, *flags, **options):
    (history.folder / "nights.csv").write_text(text)
    return history.load(history.folder / "nights.csv", *flags, **options)


def stored(history, *columns):
    return [(row["metric"], float(row["value"]), *map(row.get, columns)) for row in history.rows()]


@pytest.mark.parametrize("form", FORMS)
def test_values_are_stored_in_their_metrics_units(history, form):
    load(history, FORMS[form])
    assert dict(stored(history)) == VALUES


@pytest.mark.parametrize("fault", FAULTS)
def test_a_value_that_cannot_be_trusted_is_refused_with_its_place(history, fault):
    text, message = FAULTS[fault]
    said = load(history, text, expect=2).err
    assert message in said and "nights.csv: line" in said and not history.path.exists()


def test_imported_gigabytes_are_the_baseline_of_a_measured_bandwidth(history):
    history.budget["budgets"] = {"bandwidth": "watch"}
    measured = history.check(2, "--record")["results"][0]["metrics"]["bandwidth"]
    history.path.unlink()
    nights = [(*history.next_night(), "phone", "forest", gb) for gb in steady(measured / 1e9)]
    history.load(history.table(nights, (*PLACE.split(","), "bandwidth (GB/s)")))
    checks = history.check(2)["results"][0]["checks"]
    assert [c["verdict"] for c in checks if c["kind"] == "regression"] == ["pass"]


def test_other_columns_are_named_as_metrics_or_as_left_out(history):
    text = wide("serial,note,Heap (MiB),cost (avg),tick", "R58,2 tries,2,7,1.5 ms", "R58,ok,,,2 s")
    said = load(history, text).out
    assert "your own, worse when higher: 'Heap', 'cost (avg)', 'tick'" in said
    assert "left out, as they hold text: 'note'" in said and "4 new" in said
    assert stored(history, "stored_unit", "serial") == [
        ("Heap", 2 * 2**20, "bytes", "R58"),
        ("cost (avg)", 7, "number", "R58"),
        ("tick", 1.5, "milliseconds", "R58"),
        ("tick", 2000, "milliseconds", "R58"),
    ]


def test_a_later_import_keeps_to_the_unit_that_the_history_has(history):
    load(history, wide("tick (ms),heap", "900,512"))
    load(history, wide("tick (s)", "", "1.5"))
    assert stored(history) == [("heap", 512), ("tick", 900), ("tick", 1500)]
    said = load(history, wide("heap (MB)", "", "512"), expect=2).err
    assert "the history has 'heap' as plain numbers" in said


def test_a_budget_file_gives_the_units_of_the_teams_metrics(history):
    table = wide("load_time (s),memory_pss", "1.5,512 MB")
    history.budget["metrics"] = {"load_time": {"counter": "Load", "unit": "ms", "worse": "lower"}}
    load(history, table, "--budget", history.budget_file)
    assert stored(history, "stored_unit", "worse") == [
        ("load_time", 1500, "milliseconds", "lower"),
        ("memory_pss", 512e6, "bytes", "higher"),
    ]


@pytest.mark.parametrize(
    "header, lines, names_units",
    [
        ("visible_rate (%),bandwidth,x (y)", ["0.4,3e9,1", "0.4,0,1"], False),
        ("serial,visible_rate (%)", ["R58,0.4"], True),
        ("bandwidth (B/s)", ["0", "3e9", "2.8"], True),
        ("power (W)", ["4", "4000"], True),
    ],
)
def test_an_export_with_doubtful_values_imports_again(
    history, tmp_path, header, lines, names_units
):
    load(history, wide(header, *lines))
    exported = history.export()
    assert ("stored_unit" in exported) == names_units
    history.path = tmp_path / "copy.db"
    load(history, exported)
    assert history.export() == exported


@pytest.mark.parametrize("metric, value", [("visible_rate", 0.4), ("memory_pss", 512)])
def test_an_export_of_a_doubtful_value_that_may_be_true_imports_with_a_warning(
    history, metric, value
):
    said = load(history, f"{EXPORTED},{metric},{value},*,*\n").err
    assert f"line 2, column 6 (value): the unit of '{value}' is in doubt" in said
    assert stored(history) == [(metric, value)]
