"""PostgreSQL on loopback against SQLite, for a year of 20 devices, 30 scenes and 20 metrics."""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from rig import measuring, streamline
from rig.cost import cost_of
from rig.nights import TITLE, Nights, date_of
from rig.postgres import running_postgres
from rig.product import RELEASE
from rig.workload import Workload

METRICS = 20
TARGET = 2


def prepare(folder: Path, nights_count: int) -> Nights:
    """Tiny captures leave the time to the history."""
    capture = streamline.write_workload(folder / "scene-00.csv", Workload(), 0.1)
    measure = [RELEASE, "measure", capture, "--device", measuring.profile(folder), "--json", "-"]
    measured = json.loads(cost_of(measure).out)["results"][0]["metrics"]
    # An import takes a percentage below 1 for a mistaken fraction.
    levels = [(name, level) for name, level in measured.items() if level >= 2]
    nights = Nights(levels=dict(levels[1 : METRICS + 1]))
    for scene in range(1, nights.scenes):
        shutil.copy(capture, folder / f"scene-{scene:02}.csv")
    for device in range(nights.devices):
        shutil.copy(folder / "phone.yaml", folder / f"phone-{device:02}.yaml")
    budget = {"title": TITLE, "budgets": dict.fromkeys(nights.levels, "watch")}
    (folder / "budget.yaml").write_text(json.dumps(budget))
    with open(folder / "nights.csv", "w") as file:
        file.write("date,commit,device,scene,metric,value,budget_max\n")
        for _ in range(nights_count):
            file.writelines(nights.next_night())
    return nights


def workloads(folder: Path, nights: Nights) -> Iterator[tuple[str, list[list], int]]:
    """Each is a name, its commands and their exit code."""
    check = ["check", *sorted(folder.glob("scene-*.csv")), "--budget", folder / "budget.yaml"]
    check += ["--branch", "main", "--date", date_of(nights.count)]
    night = [[*check, "--device", path] for path in sorted(folder.glob("phone-*.yaml"))]
    names = ["--title", TITLE, "--branch", "main"]
    yield "import", [["history", "import", folder / "nights.csv", *names]], 0
    # Steps of the generated nights were never accepted, so some checks fail.
    yield "gate a night", night, 1
    yield "gate and record it", [[*command, "--record"] for command in night], 1
    yield "trend", [["trend", "--out", folder / "site"]], 0
    yield "export", [["history", "export"]], 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=365)
    with tempfile.TemporaryDirectory() as name, running_postgres() as server:
        folder = Path(name)
        nights = prepare(folder, parser.parse_args().nights)
        stores = folder / "history.db", server.create_database()
        ratios = []
        print(f"{'':20}{'SQLite':>16}{'PostgreSQL':>16}{'ratio':>14}   (seconds, wall and CPU)")
        for what, commands, code in workloads(folder, nights):
            times = []
            for store in stores:
                before = server.cpu_s()
                costs = [cost_of([RELEASE, *words, "--history", store], code) for words in commands]
                time.sleep(0.2)  # until the server has counted the last connection
                cpu_s = sum(cost.cpu_s for cost in costs) + server.cpu_s() - before
                times.append((sum(cost.wall_s for cost in costs), cpu_s))
            wall, cpu = (shared / file for file, shared in zip(*times, strict=True))
            cells = "".join(f"{wall_s:9.1f}{cpu_s:7.1f}" for wall_s, cpu_s in times)
            print(f"{what:20}{cells}{wall:8.2f}{cpu:6.2f}", flush=True)
            ratios.append(wall)
    print(f"highest ratio of wall time {max(ratios):.2f} (target: at most {TARGET})")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
