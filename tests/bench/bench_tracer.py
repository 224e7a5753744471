"""What the tracer costs three real programs: CPU time against no tracer, and memory over frames."""

import contextlib
import inspect
import io
import json
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rig import ci, tracer
from rig.cost import cost_of
from rig.product import RELEASE, environment

MOST_CPU_RATIO = 1.15
MOST_GROWTH_MB = 2

# Godot 3 has no flag that ends it after so many frames.
QUIT_SCRIPT = """\
extends Node

func _process(_delta):
	if Engine.get_frames_drawn() + 1 == %d:
		get_tree().quit()
"""


def vkcube(_: Path, frames: int, width: int, height: int) -> list:
    return ["vkcube", "--c", frames, "--width", width, "--height", height]


def glmark2(_: Path, frames: int, width: int, height: int) -> list:
    # A scene that stands still, since the others move by the clock, which the tracer replaces.
    scene = f"conditionals:duration=100000:nframes={frames}"
    return ["glmark2-es2", "-s", f"{width}x{height}", "-b", scene]


def godot(folder: Path, frames: int, width: int, height: int) -> list:
    build = ci.write_camp(folder / "camp", shadow=True)
    (build / "quit.gd").write_text(QUIT_SCRIPT % frames)
    with (build / "override.cfg").open("a") as settings:
        settings.write('[autoload]\nQuit="*res://quit.gd"\n')
    return [*ci.GODOT, "--path", build, "--resolution", f"{width}x{height}"]


@dataclass(frozen=True)
class Game:
    name: str
    process: str
    command: Callable[[Path, int, int, int], list]  # which ends by itself after so many frames
    frames: int
    pairs: int  # of runs; odd, so that the median is one of them


GAMES = (
    Game("vkcube", "vkcube", vkcube, 1000, 31),
    Game("glmark2", "glmark2-es2", glmark2, 300, 31),
    Game("Godot", "godot3-runner", godot, 30, 11),
)


def cpu_seconds(work: Callable[[], None]) -> float:
    """Of the processes that `work` starts and waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_times(game: Game, folder: Path, display: str) -> list[tuple[float, float]]:
    """Without the tracer and with it, back to back: a shared machine's speed drifts by a fifth."""
    command = list(map(str, game.command(folder, game.frames, 640, 360)))
    # Compiling shaders would take much of both times, and so hide the tracer's share.
    cache = {"MESA_SHADER_CACHE_DISABLE": "false", "MESA_SHADER_CACHE_DIR": folder / "shaders"}
    variables = {"DISPLAY": display, "HOME": folder, "XDG_RUNTIME_DIR": folder}
    variables |= tracer.driver_variables("debian") | cache

    def plain() -> None:
        subprocess.run(command, env=environment(variables), capture_output=True, check=True)

    def traced() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            frames = tracer.trace(command, display, "debian", 2 * game.frames, cache).frames
        # Godot presents its splash screen too.
        assert game.frames <= len(frames) <= game.frames + 2, len(frames)
        assert sum(each["primitives"] for each in frames[-1]["passes"]) > 0

    def pair(order: int) -> tuple[float, float]:
        seconds = {work: cpu_seconds(work) for work in (plain, traced)[::order]}
        return seconds[plain], seconds[traced]

    pair(1)  # fills the cache
    return [pair((-1) ** i) for i in range(game.pairs)]


def note_peaks(pid: int | str, peaks: dict[str, float]) -> None:
    """The highest resident MB of a process and of those below it, by name."""
    with contextlib.suppress(OSError, KeyError):  # it has just ended
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        status = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
        peak = int(status["VmHWM"].split()[0]) * 1024 / 1e6
        peaks[status["Name"]] = max(peak, peaks.get(status["Name"], 0))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                note_peaks(child, peaks)


def memory(game: Game, folder: Path, frames: int) -> tuple[float, float]:
    """The peak MB of the game and of gfxbudget, in a `run` of so many frames."""
    host = {"run": list(map(str, game.command(folder, 2 * frames, 160, 90)))}
    scenes = {"scene": {"host": host | {"skip": 10, "frames": frames}}}
    budget = {"title": "Bench", "budgets": {"draw_calls.p95": 1000}, "scenes": scenes}
    (folder / "budget.yaml").write_text(json.dumps(budget))
    judged = ["--budget", folder / "budget.yaml", "--out", folder / "run"]
    command = [RELEASE, "run", "--devices", "host", "--build", folder, *judged]
    peaks: dict[str, float] = {}
    with (folder / "log").open("w") as log:
        run = subprocess.Popen(command, env=environment(), stdout=log, stderr=log)
        while run.poll() is None:
            note_peaks(run.pid, peaks)
            time.sleep(0.02)
    assert run.returncode == 0, (folder / "log").read_text()
    # Judging is the last thing that `run` does, and may be over between two looks.
    judging = cost_of([RELEASE, "check", folder / "run", *judged[:2]]).peak_mb
    return peaks[game.process], max(peaks["gfxbudget"], judging)


def main() -> int:
    tracer.LIBRARY = RELEASE.with_name(tracer.LIBRARY.name)
    private_display = contextlib.contextmanager(inspect.unwrap(tracer.display))
    missed = False
    with tempfile.TemporaryDirectory() as name, private_display() as display:
        for game in GAMES:
            pairs = cpu_times(game, Path(name), display)
            seconds = statistics.median(plain for plain, _ in pairs)
            low, ratio, high = statistics.quantiles(traced / plain for plain, traced in pairs)
            print(
                f"{game.name}, {game.frames} frames: {seconds:.2f} s of CPU time, traced"
                f" {ratio:.2f} times that, quartiles {low:.2f} and {high:.2f}"
                f" (target: at most {MOST_CPU_RATIO})"
            )
            missed |= ratio > MOST_CPU_RATIO
            few, many = (memory(game, Path(name), times * game.frames) for times in (1, 10))
            for who, before, after in zip((game.name, "gfxbudget"), few, many, strict=True):
                print(
                    f"  {who}: {before:.1f} MB, and {after:.1f} MB for ten times the frames"
                    f" (target: at most {MOST_GROWTH_MB} MB more)",
                    flush=True,
                )
                missed |= after - before > MOST_GROWTH_MB
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
