"""A comparison stops each scene once it is clear, and its scenes share their installs."""

import json
from collections import Counter

import pytest

from rig.phone import Game, Phone, Scene, write_apk
from rig.product import gfxbudget
from rig.workload import Workload


def drawing(*overdraws: float):
    """A scene whose launches have these overdraws in turn, again and again."""
    work = Workload()
    return lambda n: Scene(work.but(fragments=overdraws[n % len(overdraws)] * work.pixels))


@pytest.fixture
def studio(request, open_studio):
    """The first scene is unchanged. The second is 10% worse, and the third noisy."""
    studio = open_studio(getattr(request, "param", "adb"))
    new = {1: drawing(1.6), 2: drawing(1.76), 3: drawing(1.52, 1.68, 1.6)}
    studio.phone = Phone(Game(new, builds={"old": dict.fromkeys(new, drawing(1.6))}))
    studio.farm.add(studio.phone)
    studio.compare = ["--baseline-apk", write_apk(studio.folder / "old.apk", build="old")]
    yield studio
    studio.farm.assert_all_given_back()


def pairs(studio) -> dict[str, int]:
    made = Counter((record["scene"], record["build"]) for record in studio.made)
    assert all(count == made[scene, "baseline"] for (scene, _), count in made.items())
    return {scene: count for (scene, _), count in made.items()}


def builds(studio) -> str:
    return "".join("B" if launch.build else "C" for launch in studio.phone.launches)


def check(studio, *folders, expect: int) -> dict:
    flags = "--budget", studio.budget_file, "--json", "-"
    return gfxbudget("check", *(folders or [studio.out]), *flags, expect=expect).json


def edit_manifest(studio, change) -> None:
    path = studio.out / "manifest.json"
    manifest = json.loads(path.read_text())
    change(manifest)
    path.write_text(json.dumps(manifest))


def test_each_scene_gets_the_pairs_that_it_needs(studio):
    studio.scenes("forest", "cave", "boss")
    printed = studio.run(*studio.compare, expect=1).text
    assert pairs(studio) == {"forest": 2, "cave": 4, "boss": 3}
    assert builds(studio) == "BBBCCCCCCBBB" + "BBCC" + "CB"
    assert len(studio.phone.installs) == 3 + 2 + 2
    assert "comparing boss on r15 further: overdraw is not clear after 2 pairs" in printed
    assert [r["verdict"] for r in studio.result["results"]] == ["pass", "fail", "pass"]
    assert check(studio, expect=1)["results"] == studio.result["results"]


@pytest.mark.parametrize("studio", ["aws"], indirect=True)
def test_a_hosted_farm_makes_two_batches_at_most(studio):
    studio.scenes("forest", "cave")
    studio.run(*studio.compare, expect=1)
    assert pairs(studio) == {"forest": 3, "cave": 6}
    assert builds(studio) == "BBCCCCBBBBCC" + "CBBCCB"


def test_repeat_is_the_fewest_pairs(studio):
    studio.scenes("forest", repeat=3)
    studio.run(*studio.compare)
    assert pairs(studio) == {"forest": 3}
    edit_manifest(studio, lambda manifest: manifest.update(captures=manifest["captures"][:4]))
    studio.scenes("forest")
    studio.run(*studio.compare, "--resume")
    assert pairs(studio) == {"forest": 3}


def test_a_run_that_was_killed_between_rounds_is_an_error_until_it_is_resumed(studio):
    studio.scenes("cave", launch={"scenario": 2})
    studio.run(*studio.compare, expect=1)

    def keep_two_pairs(manifest):
        manifest["captures"] = [r for r in manifest["captures"] if r["repeat"] <= 2]

    edit_manifest(studio, keep_two_pairs)
    assert "not clear after 2 of 6 pairs" in str(check(studio, expect=3))
    studio.phone.launches.clear()
    studio.run(*studio.compare, "--resume", expect=1)
    assert builds(studio) == "BCCB"


def test_a_stricter_budget_reopens_a_comparison_that_stopped_early(studio):
    studio.scenes("cave", launch={"scenario": 2})
    studio.budget["regressions"] = {"min_change": "20%"}
    studio.run(*studio.compare)
    assert pairs(studio) == {"cave": 2}
    del studio.budget["regressions"]
    assert "not clear after 2 of 6 pairs" in str(check(studio, expect=3))
    studio.run(*studio.compare, "--resume", expect=1)


def test_a_phone_that_is_lost_after_the_first_round_leaves_an_error(studio):
    studio.scenes("cave", launch={"scenario": 2})
    phone = studio.phone
    phone.when("perfetto --txt", lambda: "lose" if len(phone.launches) == 5 else None)
    studio.run(*studio.compare, expect=3)
    check(studio, expect=3)


def test_a_folder_that_was_planned_with_six_pairs_still_needs_them_all(studio):
    studio.run(*studio.compare)
    edit_manifest(studio, lambda manifest: manifest["plan"]["jobs"][0].update(fewest_pairs=1))
    assert "job 1: its 'fewest_pairs' is not at least 2" in str(check(studio, expect=3))

    def as_first_released(manifest):
        manifest["format"] = 1
        del manifest["plan"]["jobs"][0]["fewest_pairs"]

    edit_manifest(studio, as_first_released)
    assert "repeat 3 was planned but never captured" in str(check(studio, expect=3))
    studio.run(*studio.compare, "--resume")
    assert pairs(studio) == {"forest": 6}


def test_shards_stop_by_themselves_and_merge(studio):
    studio.scenes("forest", "cave")
    folders = [studio.folder / "shard-1", studio.folder / "shard-2"]
    for number, folder in enumerate(folders, 1):
        studio.out = folder
        studio.run(*studio.compare, "--shard", f"{number}/2", expect=number - 1)
    merged = check(studio, *folders, expect=1)["results"]
    assert [(r["verdict"], r["repeats"]) for r in merged] == [("pass", 2), ("fail", 4)]
