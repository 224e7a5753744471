"""`check` on generated run folders: 200 large captures for its speed, and 6,000 for its memory."""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from rig import perfetto, perfetto_bulk
from rig.cost import Cost, cost_of
from rig.perfetto_packets import PACKAGE
from rig.product import RELEASE
from rig.workload import Workload

CAPTURE_BYTES = 19 * 10**6  # about 30 s
LEAST_BUSY_SHARE = 0.8
MOST_MB = 160
DATE = "2026-03-04T22:10:00Z"
SCREEN = {"width": 2280, "height": 1080}
BUDGETS = {"overdraw": 2, "bandwidth.p95": "5 GB/s", "gpu_load": "98%", "fps": 55, "cpu_load": 90}


def write_large(path: Path, work: Workload, scene: str) -> int:
    return perfetto_bulk.write_scheduling(path, CAPTURE_BYTES, work, scene)


def write_sparse(path: Path, work: Workload, scene: str) -> int:
    """As long as a large one, so that its timelines are too, but with few samples."""
    seconds = 30
    system = perfetto.System(
        fps=60, threads={"Main": 0.5}, gpu_mhz=800, cpu_celsius=50, battery_watts=3
    )
    perfetto.write(path, work, seconds, system, period=0.1, scenes={scene: (0, seconds)})
    return seconds


def write_run(folder: Path, devices: int, scenes: int, write_trace: Callable) -> None:
    """No two results are alike: each scene has its own workload, and each device its own clock."""
    gpu = {"gpu": "Mali-G72", "gpu_cores": 3, "bus_bits": 128, "l2_slices": 1}
    profiles = [
        {"name": f"phone-{n}", "gpu_hertz": (850 + n) * 1e6} | gpu | SCREEN for n in range(devices)
    ]
    jobs, captures = [], []
    for n in range(scenes):
        name, trace = f"scene-{n}", folder / f"scene-{n}.pftrace"
        work = Workload().scaled(1 - n / scenes / 2)
        seconds = write_trace(trace, work, name)
        scene = {"name": name, "target_fps": 60, "duration_s": seconds, "repeat": 1} | SCREEN
        for device in (profile["name"] for profile in profiles):
            file = f"{device}-{trace.name}"
            os.link(trace, folder / file)
            jobs.append({"device": device, "shard": 1, "scene": scene})
            record = {"device": device, "scene": name, "date": DATE, "files": {"counters": file}}
            captures.append(record | {"build": "candidate", "repeat": 1, "attempt": 1})
    plan = {"title": "Generated", "shard": 1, "shard_count": 1, "profiles": profiles, "jobs": jobs}
    manifest = {"format": 1, "date": DATE, "plan": plan, "captures": captures}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    budget = {"title": "Generated", "package": PACKAGE, "budgets": BUDGETS}
    (folder / "budget.yaml").write_text(json.dumps(budget))


def check(folder: Path, *flags: object) -> Cost:
    files = ["--budget", folder / "budget.yaml", "--out", folder / "reports", "--json", "-"]
    return cost_of([RELEASE, "check", folder, *files, *flags])


def count_unlike_results(cost: Cost) -> int:
    return len({result["metrics"]["gpu_load"] for result in json.loads(cost.out)["results"]})


def uses_every_core(devices: int, scenes: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        write_run(Path(name), devices, scenes, write_large)
        one, every = check(Path(name), "--jobs", 1), check(Path(name))
    count = devices * scenes
    assert count_unlike_results(one) == count
    cores, busy = len(os.sched_getaffinity(0)), every.cpu_s / every.wall_s
    print(f"{count} captures: {one.wall_s:.1f} s on 1 core, {every.wall_s:.1f} s on {cores}")
    print(f"{one.wall_s / every.wall_s:.2f} times as fast, in {every.peak_mb:.0f} MB")
    print(f"{busy:.2f} cores busy (target: at least {LEAST_BUSY_SHARE * cores:.1f})")
    print(f"the results are {'the same' if one.out == every.out else 'DIFFERENT'}")
    return one.out == every.out and busy >= LEAST_BUSY_SHARE * cores


def fits_in_memory(devices: int, scenes: int) -> bool:
    """Each capture is a result of its own, which costs more than a repeat does."""
    with tempfile.TemporaryDirectory() as name:
        write_run(Path(name), devices, scenes, write_sparse)
        cost = check(Path(name))
    count = len(json.loads(cost.out)["results"])
    assert count == devices * scenes
    print(
        f"{count} captures: {cost.peak_mb:.0f} MB (target: at most {MOST_MB}), "
        f"{cost.cpu_s:.1f} s of CPU"
    )
    return cost.peak_mb <= MOST_MB


def main() -> int:
    return int(not all([uses_every_core(20, 10), fits_in_memory(200, 30)]))


if __name__ == "__main__":
    raise SystemExit(main())
