"""`tune`: what it proposes, and what --write does to a budget file."""

import codecs
import json
import random
import re
import resource
import statistics

import pytest
import yaml

from rig.product import ROOT, gfxbudget
from rig.trends import History, noisy

NIGHTS = 20


class Studio(History):
    """A history without noise, so that each proposal is the level and its 10% of headroom."""

    def level(self, value: float, **columns) -> "Studio":
        return self.add([value] * NIGHTS, **columns)

    def budget(self, text: str, name: str = "budget.yaml"):
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def written(self, text: str, *flags) -> str:
        path = self.budget(f"title: Sky\n{text}")
        self.said = self.tune(path, "--write", *flags).out
        return path.read_bytes().decode().removeprefix("title: Sky\n")

    def keeps(self, text: str, reason: str, *flags) -> None:
        assert self.written(text, *flags) == text
        assert reason in self.said


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def test_proposes_from_the_current_level_its_noise_and_the_headroom(studio):
    loud = noisy((40, 2.0), noise=0.04)
    studio.add(noisy((30, 3.0), (15, 2.0), noise=0), scene="improved").add(loud, scene="loud")
    studio.level(50, metric="fps").level(95, metric="gpu_load").add(
        [None] * 40 + [2, 2], scene="young"
    )
    budget = studio.budget("title: Sky\nbudgets: {overdraw: 2.05, fps: 30, gpu_load: watch}\n")
    before = budget.read_bytes()
    result = studio.tune(budget, "--headroom", "20", "--json", "-").json
    assert budget.read_bytes() == before
    assert result["written"] is False
    found = {(p["scene"], p["metric"]): p for p in result["proposals"]}

    improved = found["improved", "overdraw"]
    assert (improved["level"], improved["proposed"], improved["bound"]) == (2, 2.4, "max")
    assert (improved["proposed_failures"], improved["recent_runs"]) == (5, 20)
    noisy_one = found["loud", "overdraw"]
    assert noisy_one["level"] == pytest.approx(statistics.median(loud[-20:]))
    assert noisy_one["noise"] == pytest.approx(0.08, rel=0.4)
    exact = 1.2 * (noisy_one["level"] + 3 * noisy_one["noise"])
    assert exact <= noisy_one["proposed"] < exact + 0.01
    assert noisy_one["limit_failures"] == sum(value > 2.05 for value in loud[-20:]) > 0
    assert (found["forest", "fps"]["proposed"], found["forest", "fps"]["bound"]) == (40, "min")
    assert found["forest", "gpu_load"]["proposed"] == 97.5
    assert "proposed" not in found["young", "overdraw"]
    assert "5 of 20" in studio.tune(budget).out


LAYOUT = """\
# 森林's budget: overdraw 3.0
title:   Sky

budgets:
    overdraw:    {overdraw}      # was 3.0
    bandwidth: "{bandwidth}MB/s"
    fps: {{ min : {fps} fps,max: 70 }}

    visible_rate:
        min: '{visible} %'  # Mali
        optional: true
    power: 1 W"""


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    ],
)
def test_changes_only_the_values(studio, mark, encoding, line_end):
    def saved(**values) -> bytes:
        return mark + LAYOUT.format(**values).replace("\n", line_end).encode(encoding)

    levels = {"overdraw": 2, "bandwidth": 3e9, "fps": 50, "visible_rate": 60, "power": 2}
    for metric, level in levels.items():
        studio.level(level, metric=metric)
    real = studio.folder / "real.yaml"
    real.write_bytes(saved(overdraw="3.0", bandwidth=5000, fps=30, visible=40))
    real.chmod(0o640)
    link = studio.folder / "link.yaml"
    link.symlink_to(real)
    assert "Changed 4 limits" in studio.tune(link, "--write").out
    assert real.read_bytes() == saved(overdraw=2.2, bandwidth=3300, fps=45, visible=54)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert "Nothing to change" in studio.tune(link, "--write").out
    assert not list(studio.folder.glob("*.yaml.*"))


def test_loosens_only_when_asked(studio):
    studio.level(2).level(50, metric="fps")
    tight = "budgets: {overdraw: 1.5, fps: 55}\n"
    studio.keeps(tight, "--loosen allows it")
    studio.keeps(tight, "--loosen allows it", "--split")
    assert studio.written(tight, "--loosen") == "budgets: {overdraw: 2.2, fps: 45}\n"


def test_never_writes_a_limit_that_cannot_fail(studio):
    studio.level(96, metric="gpu_load").level(100, metric="cpu_load").level(0, metric="fps")
    assert studio.written("budgets: {gpu_load: 90%}\n", "--loosen") == "budgets: {gpu_load: 98%}\n"
    for budget in ("cpu_load: 90%", "fps: 30"):
        studio.keeps(f"budgets: {{{budget}}}\n", "could never fail", "--loosen", "--split")


def test_a_shared_limit_takes_the_loosest_proposal_of_its_users(studio):
    studio.level(1).level(2, scene="cave").level(4, scene="boss")
    text = "budgets: {{overdraw: {}}}\n"
    text += "scenes:\n  forest:\n  cave:\n  boss: {{budgets: {{overdraw: {}}}}}\n"
    assert studio.written(text.format(3, 9)) == text.format(2.2, 4.4)
    assert "which cave on phone needs" in studio.said


def test_a_warning_stays_on_the_way_to_its_limit(studio):
    studio.level(2).level(50, metric="fps").level(50, metric="gpu_load")
    text = "budgets:\n  overdraw: {{max: {}, warn: {}}}\n  fps: {{min: {}, warn: {}}}\n"
    text += "  gpu_load: {{max: {}%, warn: 52%}}\n"
    assert studio.written(text.format(3, 2.5, 30, 40, 90)) == text.format(2.2, 2.1, 45, 47.5, 55)


def test_never_tightens_on_what_it_has_not_seen(studio):
    studio.level(2)
    budgets = "budgets: {overdraw: 3}\n"
    studio.keeps(budgets + "scenes: {forest: , cave: }\n", "cave has no recent values")
    studio.keeps(budgets, "oppo-r15 has no recent runs", "--devices", "oppo-r15")
    studio.add([None] * (NIGHTS - 2) + [2, 2], device="new")
    studio.keeps(budgets, "forest on new has too few runs")


def test_a_gpu_that_cannot_count_a_metric_and_a_retired_phone_hold_nothing_back(studio):
    studio.add([2] * 80).add([50] * 80, device="adreno", metric="fps").add([2.9] * 9, device="old")
    assert (
        studio.written("budgets: {overdraw: 3, fps: 45}\n") == "budgets: {overdraw: 2.2, fps: 45}\n"
    )


@pytest.mark.parametrize(
    ("values", "limit", "reason"),
    [
        ([2] * 19 + [2.8], "3", "the newest run of forest on phone would fail"),
        ([0] * 20, "3", "a limit of 0 leaves no room"),
        ([2] * 20, "2.22", "it fits"),
        ([2] * 20, "watch", "it sets no max"),
        ([2] * 20, "{min: 1}", "it sets no max"),
        ([2] * 20, "{min: 2.5, max: 3}", "other bound"),
    ],
)
def test_says_why_a_limit_is_kept(studio, values, limit, reason):
    studio.add(values)
    for flags in ((), ("--split", "--loosen")):
        studio.keeps(f"budgets: {{overdraw: {limit}}}\n", reason, *flags)


def test_tiers_need_a_profile(studio):
    studio.level(2).level(50, metric="fps")
    text = "budgets: {{overdraw: 4, fps: {}}}\ndevices: {{low: {{budgets: {{overdraw: {}}}}}}}\n"
    assert studio.written(text.format(30, 3)) == text.format(45, 3)
    assert "the profile of phone is needed (--devices)" in studio.said
    profile = studio.budget(gfxbudget("devices", "oppo-r15", expect=0).out, "phone.yaml")
    assert yaml.safe_load(profile.read_text())["tier"] == "low"
    assert studio.written(text.format(30, 3), "--devices", profile) == text.format(45, 2.2)


def test_auto_stays_unless_split(studio):
    studio.level(4, device="oppo-r15", metric="cycles_per_pixel")
    studio.level(4, metric="cycles_per_pixel")
    text = "budgets:\n  cycles_per_pixel: auto\n"
    studio.keeps(text, "it follows the device", "--loosen")
    own = "devices:\n  oppo-r15:\n    budgets:\n      cycles_per_pixel: 4.4\n"
    assert studio.written(text, "--split", "--loosen") == text + own


def test_a_file_that_is_extended_is_overridden_and_never_edited(studio):
    shared = (
        "budgets: {overdraw: {max: 3, warn: 1.5, optional: true}}\n"
        "scenes: {forest: {budgets: {bandwidth: 5 GB/s}}}\n"
    )
    base = studio.budget(shared, "studio.yaml")
    studio.level(2).level(3e9, metric="bandwidth")
    text = "extends: studio.yaml\nbudgets:\n  fps: 30 # ours\n"
    assert studio.written(text) == text + (
        "  overdraw: {max: 2.2, warn: 1.5, optional: true}\n"
        "scenes:\n  forest:\n    budgets:\n      bandwidth: 3.3 GB/s\n"
    )
    assert base.read_text() == shared


@pytest.mark.parametrize("seed", range(12))
def test_split_gives_the_same_budget_in_any_style(studio, seed):
    chance = random.Random(seed)
    scenes, devices = ["forest", "a: b # c", '森\n"林"', "1.5", "~"], ["null", "{x}"]
    shapes = [None, {}, {"warmup": "1 s"}, {"devices": None}, {"launch": {"command": "a\nb\n"}}]
    limit = {"max": 90, "optional": True}
    budget = {"title": "Sky", "budgets": {"overdraw": limit}}
    budget["scenes"] = {scene: json.loads(json.dumps(chance.choice(shapes))) for scene in scenes}
    style = {
        "default_flow_style": (False, None, True)[seed % 3],
        "default_style": chance.choice((None, None, '"')),
        "indent": chance.choice((2, 4)),
        "line_break": chance.choice(("\n", "\r\n")),
    }
    text = yaml.safe_dump(budget, allow_unicode=True, width=30, **style)
    path = studio.budget(re.sub(r"!!(int|bool|null) \"(\w*)\"", r"\2", text))
    for number, scene in enumerate(scenes, 1):
        own = {"budgets": {"overdraw": limit | {"max": 11 * number}}}
        budget["scenes"][scene] = (budget["scenes"][scene] or {}) | {
            "devices": dict.fromkeys(devices, own)
        }
        for device in devices:
            studio.level(10 * number, scene=scene, device=device)
    studio.tune(path, "--split", "--write")
    assert yaml.safe_load(path.read_text()) == budget
    gfxbudget("lint", path, expect=0)


def test_split_adds_no_scene_to_the_plan(studio):
    studio.level(2).level(2, scene="gone")
    text = "budgets: {overdraw: 3}\nscenes:\n  forest:\n"
    own = "    devices:\n      phone:\n        budgets:\n          overdraw: 2.2\n"
    assert studio.written(text, "--split") == text + own
    assert "the file has no scene gone" in studio.said


def test_a_scene_that_is_off_for_a_device_needs_no_runs_and_stays_off(studio):
    studio.level(2, device="oppo-r15").level(2, device="galaxy-s10")
    studio.level(2, device="galaxy-s10", scene="cave").level(
        9, device="xiaomi-10-pro", scene="cave"
    )
    scenes = "scenes:\n  forest:\n    devices: {high: off}\n  cave:\n"
    scenes += "    devices: {low: off, middle: off, high: off, galaxy-s10: on}\n"
    text = "budgets: {overdraw: 3}\n" + scenes
    assert studio.written(text) == text.replace("3", "2.2")
    cave = yaml.safe_load(studio.written(text, "--split"))["scenes"]["cave"]["devices"]
    own = {"galaxy-s10": {"budgets": {"overdraw": 2.2}}}
    assert cave == dict.fromkeys(("low", "middle", "high"), False) | own


def test_a_device_is_the_same_however_the_history_spells_it(studio):
    studio.level(2, device="Test Phone")
    text = "devices:\n  test-phone:\n    budgets: {overdraw: 3}\n"
    assert studio.written(text, "--split") == text.replace("3", "2.2")

    profile = (ROOT / "devices/oppo-r15.yaml").read_text()  # of the tier low
    text = "budgets: {overdraw: 9}\ndevices:\n  low:\n    budgets: {overdraw: 3}\n"
    devices = "--devices", studio.budget(profile, "test_phone.yaml")
    assert studio.written(text, *devices) == text.replace("3", "2.2")


def test_a_file_that_cannot_be_written_is_left_as_it_is(studio):
    text = "title: Sky\nbudgets: {overdraw: 3}\n" + "# padding\n" * 200
    path = studio.budget(text)
    files = ("--budget", path, "--history", studio.level(2).save())

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    outcome = gfxbudget("tune", *files, "--write", expect=3, preexec_fn=fill_disk)
    assert "was left as it is" in outcome.err
    assert "Changed" not in outcome.out
    path.chmod(0o444)
    assert "read-only" in studio.tune(path, "--write", expect=3).err
    assert path.read_text() == text
    assert not list(studio.folder.glob("*.yaml.*"))


def test_bad_input(studio):
    path = studio.budget("title: Sky\nbudgets: {fps: 30}\n")
    assert "does not exist" in studio.tune(path, expect=3).err
    assert "no runs of 'Sky'" in studio.level(2, title="Sea").tune(path, expect=3).err
    assert "no recent value" in studio.level(2, title="Sky").tune(path, expect=3).err
    for headroom in ("0.1", "-5", "100%", "much", "5 ms"):
        assert "--headroom" in studio.tune(path, "--headroom", headroom, expect=2).err
