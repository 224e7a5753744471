"""Gating one night of 20 devices, 30 scenes and 20 metrics.

It compares three years of history with one, and this build with the commit EARLIER, which it
builds from Git unless GFXBUDGET_EARLIER names that program.
"""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from rig import measuring, streamline
from rig.cost import cost_of
from rig.nights import TITLE, Nights, date_of
from rig.product import RELEASE, ROOT
from rig.workload import Workload

METRICS = 20
GROWTH_TARGET = 1.5
EARLIER = "a3b10e8"
EARLIER_TARGET = 0.5


def earlier_program(folder: Path) -> Path:
    if named := os.environ.get("GFXBUDGET_EARLIER"):
        return Path(named)
    source, archive = folder / "earlier", folder / "earlier.tar"
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, EARLIER], check=True)
    shutil.unpack_archive(archive, source)
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "build/gfxbudget"], cwd=source, check=True)
    return source / "build/gfxbudget"


def gate_device(folder: Path, number: int, nights: Nights, program: Path, *flags: object) -> float:
    """The CPU seconds of one device's `check`. Tiny captures leave the time to the gate."""
    device = shutil.copy(folder / "phone.yaml", folder / f"phone-{number:02}.yaml")
    command = [program, "check", *sorted(folder.glob("scene-*.csv")), "--device", device]
    command += ["--budget", folder / "budget.yaml", "--branch", "main"]
    command += ["--date", date_of(nights.count), "--json", folder / "result.json", *flags]
    # Steps of the generated years were never accepted, so some checks fail.
    seconds = cost_of(command, expect=1).cpu_s
    results = json.loads((folder / "result.json").read_text())["results"]
    gated = sum("baseline" in check for scene in results for check in scene["checks"])
    assert gated == nights.scenes * METRICS
    return seconds


def gate_night(folder: Path, history: Path, nights: Nights, *flags: str) -> float:
    return sum(
        gate_device(folder, number, nights, RELEASE, "--history", history, *flags)
        for number in range(nights.devices)
    )


def compare_with_earlier(folder: Path, history: Path, nights: Nights, program: Path) -> float:
    """Each program reads the same nights from a file of its own, and they take turns."""
    own = replace(nights, count=0).add_to(folder / "earlier.db", nights.count, program)
    earlier = now = 0
    for number in range(nights.devices):
        earlier += gate_device(folder, number, nights, program, "--history", own)
        now += gate_device(folder, number, nights, RELEASE, "--history", history)
    print(
        f"{now:.1f} s of CPU to gate a night, and {earlier:.1f} s with {EARLIER}: "
        f"ratio {now / earlier:.2f} (target: at most {EARLIER_TARGET})",
        flush=True,
    )
    return now / earlier


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        capture = streamline.write_workload(folder / "scene-00.csv", Workload(), 0.1)
        # Both programs know the metrics that the earlier one measures.
        program = earlier_program(folder)
        measure = [program, "measure", capture, "--device", measuring.profile(folder)]
        measured = json.loads(cost_of([*measure, "--json", "-"]).out)["results"][0]["metrics"]
        nights = Nights(levels=dict(list(measured.items())[1 : METRICS + 1]))
        for scene in range(1, nights.scenes):
            shutil.copy(capture, folder / f"scene-{scene:02}.csv")
        budget = {"title": TITLE, "budgets": dict.fromkeys(nights.levels, "watch")}
        (folder / "budget.yaml").write_text(json.dumps(budget))

        times = []
        for more in 365, 730:
            history = nights.add_to(folder / "history.db", more)
            if not times:
                of_earlier = compare_with_earlier(folder, history, nights, program)
            copy = shutil.copy(history, folder / "copy.db")
            gating = gate_night(folder, copy, nights)
            recording = gate_night(folder, copy, nights, "--record")
            times.append((gating, recording))
            print(
                f"{nights.count} nights ({history.stat().st_size / 1e6:.0f} MB): "
                f"{gating:.1f} s of CPU to gate a night, {recording:.1f} s with --record",
                flush=True,
            )
    gating, recording = (late / early for early, late in zip(*times, strict=True))
    print(f"ratio {gating:.2f}, with --record {recording:.2f} (target: at most {GROWTH_TARGET})")
    return int(max(gating, recording) > GROWTH_TARGET or of_earlier > EARLIER_TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
