"""`gfxbudget bisect` on simulated phones, whose builds are APKs in a real Git repository."""

import random
from collections.abc import Callable

import pytest

from rig.farms.studio import Studio
from rig.phone import PACKAGE, Game, Phone, Scene, write_apk
from rig.phone.bench import RECORDING
from rig.repository import FETCH, Repository
from rig.workload import Workload

OBB = f"main.1.{PACKAGE}.obb"


def game() -> Game:
    """The bad build shades 20% more and reads more. Captures vary by a generated 0.5%."""
    noise = random.Random(16)

    def scene(fragments: float, **more: float) -> Callable[[int], Scene]:
        return lambda _: Scene(Workload(fragments=fragments * noise.gauss(1, 0.005), **more))

    builds = {"good": scene(600e6), "bad": scene(720e6, texture_share=0.7)}
    builds["crashing"] = Scene(ends_with="native crash", ends_when="launch")
    return Game(builds={name: {1: scene} for name, scene in builds.items()})


def repository_of(studio: Studio, builds: list[str | dict]) -> Repository:
    """A build is the name of one of the game's, or else the files of its commit."""
    repository = Repository(studio.folder)
    for number, build in enumerate(builds):
        if isinstance(build, str):
            apk = write_apk(studio.folder / "game.apk", build=build, version=number + 1)
            build = {"game.apk": apk.read_bytes()}
        repository.commit(build)
    repository.env = studio.farm.env
    repository.flags = {"budget": studio.budget_file, "devices": studio.folder / "devices"}
    repository.flags |= {"farm": studio.farm.file, "scene": "forest", "metric": "overdraw"}
    return repository


def test_one_phone_finds_the_guilty_one_of_forty_commits(bench):
    phones = [bench.farm.rack.add(Phone(game()))]
    builds = ["crashing" if n in (19, 29, 14) else "bad" if n >= 23 else "good" for n in range(40)]
    bench.scenes("forest", "menu", repeat=3)
    repository = repository_of(bench, builds)
    # Phones that join later could each suit the scene better than the first.
    joined = []

    def join() -> None:
        if not joined:
            joined.extend(bench.farm.rack.add(Phone(game())) for _ in range(4))

    phones[0].when(RECORDING, join)
    before = phones[0].state()
    repository.bisect()

    result = repository.result
    assert repository.first_bad == 23 and result["serial"] == phones[0].address
    assert len(joined) == 4 and not any(phone.launches for phone in joined)
    assert set(repository.errors) == {19, 29, 14}
    assert all("crashed" in error for error in repository.errors.values())
    assert len(phones[0].launches) == result["captures"] + 3 <= 25
    assert result["range"]["after"] / result["range"]["before"] == pytest.approx(1.2, rel=0.02)
    assert "texture_bandwidth" in [figure["metric"] for figure in result["moved"]]
    assert phones[0].state() == before


def test_a_lost_phone_is_no_commits_fault_and_a_build_that_cannot_be_installed_is(bench):
    phone = bench.plug(game=game())
    good, bad = (write_apk(bench.folder / "any.apk", build=b).read_bytes() for b in ("good", "bad"))
    foreign = write_apk(bench.folder / "any.apk", package="com.example.other").read_bytes()
    builds = [{"game.apk": good, OBB: "old"}, {"notes.txt": "no build"}]
    builds += [{"game.apk": "cut short"}, {"game.apk": foreign}, {"game.apk": good, OBB: "old"}]
    builds += [{"game.apk": bad, OBB: "new", "symbols.zip": "ignored"}]
    repository = repository_of(bench, builds)
    phone.when(RECORDING, lambda: "lose" if len(phone.launches) == 7 else None)
    assert "--resume" in repository.bisect(expect=3).out
    result = repository.result
    assert (result["outcome"], result["cause"], result["captures"]) == ("stopped", "phone", 6)
    assert repository.candidates == [1, 2, 3, 4, 5]
    assert not repository.errors.keys() - {1, 2, 3}

    other = bench.farm.rack.add(Phone(game()))
    repository.bisect(expect=3, resume=True)
    assert repository.result["outcome"] == "stopped" and not other.launches

    bench.farm.rack.replug(phone)
    repository.bisect(resume=True)
    assert repository.first_bad == 5 and not other.launches
    assert len(phone.launches) == repository.result["captures"] + 1
    errors = repository.errors
    assert errors.keys() == {1, 2, 3}
    assert "no .apk" in errors[1] and "cannot install" in errors[2]
    assert "com.example.other" in errors[3]
    found = {(launch.build, launch.obbs[OBB]) for launch in phone.launches}
    assert found == {("good", b"old"), ("bad", b"new")}


BAD_INPUT = [
    ({"good": "main", "bad": "main~2"}, "not an ancestor of --bad 'main~2'; it is the newer"),
    ({"good": "side"}, "--good 'side' is not an ancestor of --bad 'main'; choose"),
    ({"good": "main"}, "are the same commit"),
    ({"good": "v9.9"}, "--good 'v9.9' is no commit"),
    ({"bad": "0123456789" * 4}, "--bad '0123456789"),
    ({"bad": "main:game.apk"}, "is no commit"),
    ({"bad": "-p"}, "--bad '-p' is no commit"),
    ({"scene": "forrest"}, "did you mean 'forest'"),
    ({"scene": "*"}, "matches 2 scenes"),
    ({"metric": "overdaw"}, "did you mean 'overdraw'"),
    ({"metric": "bandwidth"}, "as 'watch', or choose among overdraw"),
    ({"pass": "shadows"}, "--pass needs the host"),
    ({"device": "pixel"}, "one of: r15"),
    ({"fetch_timeout": 0}, "more than 0"),
]


def test_bad_input_is_refused_before_a_phone_is_touched(bench):
    phone = bench.plug()
    bench.scenes("forest", "menu")
    repository = repository_of(bench, ["good", "good", "bad"])
    repository.commit({}, parents=[0])
    repository.git("branch", "side")
    repository.git("update-ref", "refs/heads/main", repository.commits[2])
    steps, fetched = len(phone.steps), bench.folder / "fetched"
    for changes, complaint in BAD_INPUT:
        assert complaint in repository.bisect(expect=2, fetch=f"touch '{fetched}'", **changes).err
    assert len(phone.steps) == steps and not fetched.exists()


def test_a_folder_of_profiles_needs_a_devices_name(bench):
    bench.profile("pixel", model="Pixel 6")
    repository = repository_of(bench, ["good", "bad"])
    assert "one of: pixel, r15" in repository.bisect(expect=2).err
    repository.bisect(expect=3, device="Pixel")
    assert (repository.result["device"], repository.result["cause"]) == ("pixel", "farm")


def test_a_farm_that_picks_the_phone_is_refused(open_studio):
    repository = repository_of(open_studio("aws"), ["good", "bad"])
    assert "the same phone for every capture" in repository.bisect(expect=2).err


def test_the_fetch_command_does_not_inherit_the_farms_token(open_studio):
    studio = open_studio("stf")
    serial = studio.farm.add(Phone(game()))
    repository = repository_of(studio, ["good", {}])
    repository.bisect(expect=3, fetch=f"env >>'{studio.folder}/env'; {FETCH}")
    assert repository.result["outcome"] == "broken_end" and repository.result["serial"] == serial
    seen = (studio.folder / "env").read_text()
    assert seen.count("GFXBUDGET_COMMIT=") == 3
    assert studio.farm.secrets and not any(s in seen for s in studio.farm.secrets.values())
    studio.farm.assert_all_given_back()
