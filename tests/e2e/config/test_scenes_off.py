"""A scene that is `off` for a tier or a device."""

import pytest
import yaml

from rig.history import History, steady
from rig.phone import Phone
from rig.product import gfxbudget


@pytest.fixture
def studio(open_studio):
    """One phone, the r15. The pixel has a profile but no phone, so nothing may wait for it."""
    studio = open_studio("adb")
    studio.farm.add(Phone())
    studio.profile("pixel", model="Pixel 6")
    for name, tier in ("r15", "low"), ("pixel", "high"):
        path = studio.folder / "devices" / f"{name}.yaml"
        path.write_text(f"{path.read_text()}\ntier: {tier}\n")
    studio.scenes("forest", "cave")
    return studio


def planned(studio) -> set[str]:
    plan = studio.run("--dry-run", "--json", "-").json
    jobs, off = ({f"{j['device']} {j['scene']}" for j in plan.get(k, [])} for k in ("plan", "off"))
    assert len(jobs | off) == 4 and not jobs & off
    return jobs


@pytest.mark.parametrize(
    "top, cave, left_out",
    [
        ({}, {"low": "off"}, {"r15 cave"}),
        ({}, {"Pixel": False}, {"pixel cave"}),
        ({}, {"r15": "on", "low": "off"}, set()),
        ({"low": "off"}, {}, {"r15 forest", "r15 cave"}),
        ({"low": "off"}, {"low": {"repeat": 2}}, {"r15 forest"}),
        ({"r15": {"repeat": 2}}, {"low": "off"}, {"r15 cave"}),
    ],
)
def test_the_closest_entry_decides(studio, top, cave, left_out):
    studio.budget["devices"] = top
    studio.budget["scenes"]["cave"] = studio.budget["scenes"]["cave"] | {"devices": cave}
    everything = {"r15 forest", "r15 cave", "pixel forest", "pixel cave"}
    assert planned(studio) == everything - left_out


def test_shards_and_check_miss_nothing_and_say_what_was_left_out(studio):
    studio.budget["devices"] = {"high": "off"}
    studio.budget["scenes"]["cave"] = studio.budget["scenes"]["cave"] | {"devices": {"low": "off"}}
    said = [
        "off for pixel in the budget file, so left out: 'forest', 'cave'",
        "off for r15 in the budget file, so left out: 'cave'",
    ]
    assert set(said) <= set(studio.run("--dry-run").out.splitlines())
    folders = [studio.folder / f"shard-{index}" for index in (1, 2)]
    for index, studio.out in enumerate(folders, 1):
        studio.run("--shard", f"{index}/2")

    def check(expect: int) -> dict:
        flags = "--budget", studio.budget_file, "--out", studio.folder / "all", "--json", "-"
        history = "--history", studio.folder / "history.db", "--record"
        return gfxbudget("check", *folders, *flags, *history, expect=expect).json

    result = check(0)
    assert [(r["device"], r["scene"]) for r in result["results"]] == [("r15", "forest")]
    assert set(said) <= set(result["notes"])
    for report in "summary.md", "report.html":
        assert "so left out" in (studio.folder / "all" / report).read_text()

    # A device that is turned on again was not measured.
    studio.budget["devices"] = {}
    missing = [r for r in check(3)["results"] if "no capture covers" in r.get("error", "")]
    assert [r["device"] for r in missing] == ["pixel", "pixel"]

    # Nor is a capture judged once its scene is off, and then nothing is left to pass.
    studio.budget["devices"] = {"high": "off", "low": "off"}
    result = check(3)
    assert result["results"] == [] and "no scene with a budget" in result["errors"][0]


def test_a_run_with_everything_off_is_refused(studio):
    studio.budget["scenes"]["cave"] = {"devices": {"low": "off", "high": "off"}}
    assert "every scene to run is off" in studio.run("--scene", "cave", expect=2).err


def test_tune_proposes_nothing_for_it(tmp_path):
    history = History(tmp_path, "oppo-r15")
    history.seed(steady(2, 20))
    history.device = "galaxy-s10"
    history.seed(steady(1, 20))
    history.budget |= {"budgets": {"overdraw": 5}, "devices": {"oppo-r15": "off"}}
    path = history.budget_file
    history.run("tune", "--budget", path, "--write")
    budget = yaml.safe_load(path.read_text())
    assert 1 < budget["budgets"]["overdraw"] < 1.3 and budget["devices"] == {"oppo-r15": "off"}
