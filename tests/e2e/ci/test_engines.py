"""The snippets in ci/engines, compiled and run against stand-ins for Unity and Android."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from rig import measuring, needs, perfetto
from rig.product import ROOT
from rig.workload import Workload

SNIPPETS, STAND_INS = ROOT / "ci/engines", ROOT / "tests/rig/engines"
GAME_LOOP = "com.google.intent.action.TEST_LOOP"
# Two frames, of which the first has no GPU time.
FRAME = ["gfxbudget counter draw_calls 640", "gfxbudget counter triangles 1234567"]
COUNTERS = [*FRAME, *FRAME, "gfxbudget counter gpu_time 8.25"]

Game = Callable[[int, str, int], list[str]]


def output(*command: object) -> list[str]:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def unity_game(folder: Path) -> Game:
    sources = SNIPPETS / "GfxBudgetLoop.cs", STAND_INS / "Unity.cs"
    output(needs.program("mcs"), "-warnaserror", f"-out:{folder}/game.exe", *sources)
    return lambda *start: output(needs.program("mono"), folder / "game.exe", *start)


def native_game(folder: Path) -> Game:
    """On a real Java VM, whose -Xcheck:jni prints any misuse of JNI."""
    jdk = Path(needs.program("javac")).resolve().parents[1]
    output(jdk / "bin/javac", "-d", folder, STAND_INS / "Activity.java")
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-fno-exceptions", "-shared", "-fPIC"]
    flags += [f"-I{path}" for path in (SNIPPETS, STAND_INS, jdk / "include", jdk / "include/linux")]
    for api in (28, 29):
        library = folder / f"{api}.so"
        output(needs.program("g++"), *flags, f"-DAPI={api}", STAND_INS / "game.cpp", "-o", library)
    java = jdk / "bin/java", "-Xcheck:jni", "-cp", folder, "android.content.Activity"
    return lambda api, *intent: output(*java, folder / f"{api}.so", *intent)


@pytest.mark.parametrize("build", [unity_game, native_game])
def test_a_snippet_starts_announces_marks_and_reports_its_scene(build: Callable, tmp_path: Path):
    play = build(tmp_path)
    load, begin, ready, *counters, end = play(29, GAME_LOOP, 2)
    assert counters == COUNTERS
    assert (load, ready) == ("load forest", "gfxbudget ready [forest]")
    assert ready in (ROOT / "docs/scenes.md").read_text()

    trace = perfetto.generate(Workload(), 1)
    trace.atrace([(0.2, begin), (0.7, end)])
    (scene,) = measuring.scenes(trace.write(tmp_path / "game.pftrace"), "oppo-r15")
    assert (scene["scene"], scene["metrics"]["duration"]) == ("forest", pytest.approx(0.5))

    assert play(28, GAME_LOOP, 1) == ["load menu", "gfxbudget ready [menu]", *COUNTERS]
    assert play(29, "android.intent.action.MAIN", 2) == []
    assert play(29, "", 2) == []
    if build is unity_game:
        assert play(29, GAME_LOOP, 3) == ["gfxbudget: the build has no scene for scenario 3"]
    else:
        assert play(29, "throw", 2) == []
