"""Provokes each message that docs/troubleshooting.md quotes, with the exit code that it gives."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

from rig import ci, needs, perfetto, streamline, traces
from rig.host import PRELUDE
from rig.perfetto import System
from rig.perfetto_packets import Call, Trace, game_layer
from rig.phone import Phone, Scene, wire
from rig.product import ROOT, Outcome, gfxbudget
from rig.repository import Repository
from rig.workload import ADRENO, Workload

PAGE = (ROOT / "docs/troubleshooting.md").read_text()
# Every row that is not about the figures must quote a message, so a mistyped row is noticed.
ROWS = re.findall(
    r"^\|(?! The message says |-)(.*?)\|(.*?)\|", PAGE.split("## The figures")[0], re.M
)
EXITS = {message.strip(" `"): exits.strip() for message, exits in ROWS}

CASES: dict[str, list[Callable[..., Outcome]]] = defaultdict(list)


def provokes(message: str) -> Callable:
    """Registers a case. Its parameters are fixtures."""
    return CASES[message].append


@pytest.mark.parametrize("message", EXITS)
def test_a_quoted_message_comes_with_its_exit_code(request, message):
    assert message in CASES, "the page quotes a message that no case provokes"
    codes = set()
    for case in CASES[message]:
        outcome = case(*map(request.getfixturevalue, inspect.signature(case).parameters))
        assert message in " ".join(outcome.text.split())
        codes.add(outcome.code)
    assert " or ".join(map(str, sorted(codes))) == EXITS[message]


def test_every_case_is_on_the_page():
    assert CASES.keys() <= EXITS.keys()


# The phone and the game


def run(studio) -> Outcome:
    studio.start()
    return studio.finish(0, 1, 2, 3)


@provokes("no phone matches the profile")
def another_model(bench):
    bench.plug(model="Pixel 6a")
    return run(bench)


@provokes("allow USB debugging")
def a_phone_that_accepts_no_key(bench, monkeypatch):
    token, public_key = 1, 3  # kinds of adb's AUTH packet

    def challenge(link, kind, first, *_):
        if (kind, first) != (b"AUTH", public_key):
            link.send(b"AUTH", (token, 0), bytes(20))

    monkeypatch.setattr(wire.Link, "receive", challenge)
    rack, daemon = bench.farm.rack, wire.Daemon(Phone())
    rack.daemons[daemon.phone.address] = daemon
    rack.adb("connect", daemon.phone.address)
    return run(bench)


@provokes("came free within")
def a_colleague_holds_the_phone(open_studio):
    studio = open_studio("stf")
    studio.farm.reserve(studio.farm.add(Phone()), "colleague")
    studio.farm.settings["wait"] = "1 s"
    return run(studio)


@provokes("no answer through STF's bridge")
def a_colleague_registered_the_key(open_studio):
    studio = open_studio("stf")
    farm = studio.farm
    farm.add(Phone())
    key = {"publickey": farm.client.key.with_suffix(".pub").read_text()}
    assert farm.server.api("POST", "/user/adbPublicKeys", "colleague", key) == 200
    farm.settings["connect_timeout"] = "1 s"
    return run(studio)


@provokes("never got ready")
def a_silent_game(bench):
    bench.plug(Scene(ready=None))
    bench.scenes("forest", ready={"logcat": "forest loaded", "timeout": "0.5 s"})
    return run(bench)


@provokes("may have quit or run out of memory")
def a_killed_game(bench):
    bench.plug(Scene(ends_with="killed"))
    return run(bench)


@provokes("lost the phone")
def a_pulled_cable(bench):
    bench.plug().when("perfetto --txt", lambda: "lose")
    return run(bench)


@provokes("throttled by heat")
def a_slow_scene_on_a_hot_phone(bench):
    bench.plug(Scene(fps=30, throttles=True))
    bench.scenes("forest", duration="1 s", budgets={"fps": 55})
    return run(bench)


# The capture


@pytest.fixture
def check(tmp_path: Path) -> Callable[..., Outcome]:
    """Judges a file, a trace, or the CSV export of a workload. `keys` go into the budget file."""

    def judge(capture: Path | Trace | Workload, *flags: object, **keys: object) -> Outcome:
        if isinstance(capture, Trace):
            capture = capture.write(tmp_path / "forest.pftrace")
        elif isinstance(capture, Workload):
            capture = streamline.write_workload(tmp_path / "forest.csv", capture)
        budget = tmp_path / "skyforge.yaml"
        budget.write_text(yaml.safe_dump({"title": "Skyforge", "budgets": {"overdraw": 2}} | keys))
        return gfxbudget("check", capture, "--budget", budget, "--device", "oppo-r15", *flags)

    return judge


@provokes("every GPU counter is zero")
def zeros(check):
    return check(Workload().scaled(0))


@provokes("declared but were never sampled")
def no_samples(check):
    trace = traces.started()
    trace.describe(perfetto.specs(Workload()))
    return check(trace)


@provokes("the capture lacks the counter")
def only_cycles(check, tmp_path):
    columns = {"Mali GPU Cycles:GPU active": [8e6] * 100}
    return check(streamline.write_columns(tmp_path / "forest.csv", columns))


@provokes("no bus traffic")
def pixels_without_traffic(check):
    return check(Workload(traffic=0), budgets={"bandwidth": "5 GB/s"})


@provokes("from another GPU")
def an_adreno_trace_with_a_mali_profile(check):
    return check(perfetto.generate(ADRENO))


@provokes("cut off")
def half_a_row(check, tmp_path):
    path = streamline.write_workload(tmp_path / "forest.csv", Workload())
    path.write_bytes(path.read_bytes()[:-100])
    return check(path)


@provokes("GPU counter samples were lost")
def a_dropped_packet(check):
    trace = perfetto.generate(Workload())
    trace.sample(2, {perfetto.specs(Workload())[0].id: 8e6}, after_loss=True)
    trace.stats({"packet_loss": 1})
    return check(trace)


@provokes("is ambiguous")
def a_comma_in_a_budget(check):
    return check(Workload(), budgets={"bandwidth": "1,500 MB/s"})


@provokes("is ambiguous")
def a_comma_in_an_export(check, tmp_path):
    (tmp_path / "forest.csv").write_text("Index (s);Mali GPU Cycles:GPU active\n0;900\n1;1,234\n")
    return check(tmp_path / "forest.csv")


@provokes("no capture covers the scene")
def one_capture_for_two_scenes(check):
    return check(Workload(), scenes={"forest": {}, "menu": {}})


@provokes("several apps present frames")
def two_apps(check):
    trace = perfetto.generate(Workload(), 1, System(fps=60))
    for time in perfetto.ticks(1, 1 / 30):
        trace.frame(time, game_layer("com.example.video"), 5000)
    return check(trace, budgets={"fps": 55})


@provokes("the known frame rate")
def a_budget_per_frame_without_frames(check):
    return check(Workload(), budgets={"bytes_per_frame": "80 MB"})


@provokes("--fps is a stated rate")
def a_budget_on_a_stated_rate(check):
    return check(Workload(), "--fps", 60, budgets={"fps": 55})


@provokes("on USB or mains power")
def power_on_a_cable(bench):
    bench.plug()
    bench.scenes("forest", duration="1 s", budgets={"power": "4 W"})
    return run(bench)


@provokes("are from another build")
def symbols_with_another_build_id(check, tmp_path):
    (tmp_path / "game.c").write_text("int update(void) { return 1; }\n")
    flags = "-shared", f"-Wl,--build-id=0x{'11' * 20}"
    ci.shell(needs.program("cc"), *flags, "game.c", "-o", "libgame.so", cwd=tmp_path)
    trace = perfetto.generate(Workload())
    trace.stack(0.5, [Call(None, "/data/app/lib/arm64/libgame.so", 0x1000, b"\x22" * 20)])
    return check(trace, "--symbols", tmp_path / "libgame.so")


# Bisecting


def two_commits(host) -> Repository:
    repository = Repository(host.folder)
    for draws in (10, 20):
        repository.commit({"game": f"{PRELUDE}play({draws})"})
    repository.env = host.env
    repository.flags = {"budget": host.budget_file, "devices": "host"}
    repository.flags |= {"scene": "forest", "metric": "draw_calls"}
    return repository


@provokes("is no commit of this repository")
def a_shallow_clone(host):
    repository = two_commits(host)
    ci.git("clone", "--depth=1", repository.folder.as_uri(), "shallow", cwd=host.folder)
    repository.folder = host.folder / "shallow"
    return repository.bisect(None)


@provokes("is not an ancestor of")
def swapped_ends(host):
    return two_commits(host).bisect(None, good="main", bad="main~")


@provokes("the fetch command exited with status")
def a_mistyped_fetch_command(host):
    return two_commits(host).bisect(None, fetch="./fetch-biuld")


@provokes("the good and the bad commit do not differ")
def a_fetch_command_that_ignores_the_commit(host):
    return two_commits(host).bisect(None, fetch='git archive main | tar -xC "$GFXBUDGET_BUILD_DIR"')


@provokes("cannot resume the search")
def a_scene_that_has_changed(host):
    repository = two_commits(host)
    repository.bisect(3, fetch="false")
    host.launch["frames"] += 1
    return repository.bisect(None, resume=True, budget=host.budget_file)
