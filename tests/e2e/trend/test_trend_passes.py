"""`trend` and `tune` on generated records of the host target."""

import re

import pytest
import yaml

from rig import trends
from rig.browser import Document
from rig.host_history import OTHER_DRIVER, HostHistory, blamed, shadow, sky, world
from rig.nights import date_of

LABEL = "../<img src=x> & 'y'"


@pytest.fixture
def history(tmp_path):
    return HostHistory(tmp_path)


def trend_of(history, *flags):
    return trends.History(history.folder).trend(*flags)


def tune(history, *flags):
    command = ("tune", "--budget", history.folder / "budget.yaml", "--json", "-", *flags)
    return history.run(*command).json


def test_a_change_names_its_passes_and_only_budgeted_ones_are_series(history):
    history.budget["budgets"]["attachment_bytes_per_frame"] = "watch"
    history.budget["passes"] = {"../*": {"draw_calls": 500}}
    history.record(sky(), world(100) | {"label": LABEL}, nights=6)
    history.record(shadow(75), sky(), world(125) | {"label": LABEL}, nights=4, expect=1)
    trend = trend_of(history)
    changes = {(change.get("pass"), change["metric"]): change for change in trend.json["changes"]}
    assert len(changes) == len(trend.json["series"]) == 3
    expected = [("1024x1024 depth", "appeared", 75), (LABEL, "grew", 25)]
    assert blamed(changes[None, "draw_calls"]) == expected
    assert changes[LABEL, "draw_calls"]["new"] == 125
    assert changes[None, "attachment_bytes_per_frame"]["modelled"]

    (scene,) = (page for page in trend.pages if page.name.startswith("scene."))
    for page in scene, trend.folder / "index.html":
        document = Document(page.read_text())
        assert "75% of the change: a new pass '1024x1024 depth' adds 75 draws" in document.text
        assert f"draw_calls in the pass '{LABEL}'" in document.text and not document.find("img")
        prose = re.sub("gfxbudget bisect .*", "", document.text)
        assert "attachment_bytes_per_frame" not in prose.replace("_per_frame (a model)", "")
    ids = {section["id"] for section in Document(scene.read_text()).find("section")}
    links = {link["href"].partition("#") for link in document.find("a")}
    assert len(ids) == 3 and {anchor for file, _, anchor in links if file and anchor} == ids

    unwatched = (
        len([row for row in history.rows() if row["commit"] == "c1" and not row["pass"]]) - 2
    )
    assert f"Left out: {unwatched} series" in document.text
    everything = trend_of(history, "--all-metrics").json["series"]
    assert [series["pass"] for series in everything if "pass" in series] == [LABEL]


def test_trend_and_tune_keep_to_the_newest_driver(history):
    history.budget["budgets"] = {"draw_calls": 1000}
    history.record(world(500), nights=8)
    history.record(world(100), nights=5, driver=OTHER_DRIVER)
    trend = trend_of(history)
    (series,) = trend.json["series"]
    assert trend.json["changes"] == trend.json["unconfirmed"] == [] and series["runs"] == 5
    assert OTHER_DRIVER in series["counted_by"]
    assert any("another driver or method are left out" in p.read_text() for p in trend.pages)
    (proposal,) = tune(history)["proposals"]
    assert (proposal["proposed"], proposal["recent_runs"]) == (110, 5)


def test_a_later_run_on_the_host_does_not_make_a_phone_missing(tmp_path):
    made = trends.History(tmp_path).add([2] * 8, scene="cave")
    made.add([2] * 8, device="host", fixed_performance="host", date=lambda n: date_of(n + 1))
    assert made.trend().states == {"cave": "steady", "forest": "steady"}


@pytest.mark.parametrize("flags", [(), ("--split",)])
def test_tune_writes_the_limits_of_passes(history, flags):
    limits = {"*": {"draw_calls": 900}, "sky": {"draw_calls": {"max": 800}}, "1024*": "off"}
    history.budget["scenes"] = {"forest": {"passes": limits}}
    history.record(world(200), world(300), sky(10), shadow(700), nights=5)
    proposals = {
        p.get("pass"): p["proposed"] for p in tune(history, "--write", *flags)["proposals"]
    }
    assert proposals == {None: 1340, "world": 220, "world #2": 330, "sky": 11}
    written = yaml.safe_load((history.folder / "budget.yaml").read_text())
    limits |= {"*": {"draw_calls": 330}, "sky": {"draw_calls": {"max": 11}}}
    assert written["scenes"]["forest"]["passes"] == limits


def test_tune_says_why_it_leaves_a_limit_on_passes(history):
    (history.folder / "studio.yaml").write_text("passes: {world: {draw_calls: 900}}\n")
    history.record(world(), nights=5)
    history.budget |= {"extends": "studio.yaml", "passes": {"water": {"draw_calls": 900}}}
    text = history.budget_file.read_text()
    reasons = {entry["keys"][1]: entry["reason"] for entry in tune(history, "--write")["entries"]}
    assert reasons["world"] == "a limit on passes is tuned only in the file that has it"
    assert reasons["water"] == "forest has no recent values of such a pass"
    assert (history.folder / "budget.yaml").read_text() == text
