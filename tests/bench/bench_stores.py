"""PostgreSQL on loopback against SQLite, for a year of 20 devices, 30 scenes and 20 metrics."""

import argparse
import json
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from rig import measuring, streamline
from rig.cost import cost_of
from rig.nights import TITLE, Nights, date_of
from rig.postgres import Postgres, running_postgres
from rig.product import RELEASE, environment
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


def workloads(folder: Path, nights: Nights) -> Iterator[tuple[str, list[list]]]:
    check = ["check", *sorted(folder.glob("scene-*.csv")), "--budget", folder / "budget.yaml"]
    check += ["--branch", "main", "--date", date_of(nights.count)]
    night = [[*check, "--device", path] for path in sorted(folder.glob("phone-*.yaml"))]
    names = ["--title", TITLE, "--branch", "main"]
    yield "import", [["history", "import", folder / "nights.csv", *names]]
    yield "gate a night", night
    yield "gate and record it", [[*command, "--record"] for command in night]
    yield "trend", [["trend", "--out", folder / "site"]]
    yield "export", [["history", "export"]]


def run_all(commands: list[list], store: object, server: Postgres) -> tuple[list, float, float]:
    """Gives the exit codes, the wall time, and the CPU time of the program and the server."""

    def cpu_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + server.cpu_s()

    before, started = cpu_s(), time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "env": environment()}
    codes = [subprocess.call([RELEASE, *words, "--history", store], **quiet) for words in commands]
    wall_s = time.monotonic() - started
    time.sleep(0.2)  # until the server has counted the last connection
    return codes, wall_s, cpu_s() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=365)
    with tempfile.TemporaryDirectory() as name, running_postgres() as server:
        folder = Path(name)
        nights = prepare(folder, parser.parse_args().nights)
        stores = folder / "history.db", server.create_database()
        ratios = []
        print(f"{'':20}{'SQLite':>16}{'PostgreSQL':>16}{'ratio':>14}   (seconds, wall and CPU)")
        for what, commands in workloads(folder, nights):
            runs = [run_all(commands, store, server) for store in stores]
            # Steps of the generated nights were never accepted, so some checks fail.
            assert runs[0][0] == runs[1][0] and set(runs[0][0]) <= {0, 1}, runs
            times = [run[1:] for run in runs]
            wall, cpu = (shared / file for file, shared in zip(*times, strict=True))
            cells = "".join(f"{wall_s:9.1f}{cpu_s:7.1f}" for wall_s, cpu_s in times)
            print(f"{what:20}{cells}{wall:8.2f}{cpu:6.2f}", flush=True)
            ratios.append(wall)
    print(f"highest ratio of wall time {max(ratios):.2f} (target: at most {TARGET})")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
