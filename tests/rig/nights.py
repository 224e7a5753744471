"""Generates years of nightly results for a whole farm, with noise, spikes and a few steps."""

import datetime
import random
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rig.product import RELEASE, gfxbudget

FIRST_NIGHT = datetime.date(2023, 1, 1)
TITLE = "Generated"
NOISE = 0.02
SPIKE_CHANCE = 0.005
STEP_CHANCE = 0.002
HEADROOM = 1.3


def date_of(night: int) -> str:
    return (FIRST_NIGHT + datetime.timedelta(night)).isoformat()


@dataclass
class Nights:
    """`levels` gives each metric's first value. Each call goes on from the last night made."""

    devices: int = 20
    scenes: int = 30
    levels: Mapping[str, float] = field(
        default_factory=lambda: {f"cost_{n:02}": 10.0 * (n + 1) for n in range(20)}
    )
    count: int = 0

    def __post_init__(self):
        self.random = random.Random(1)
        self.series = [
            [f"phone-{device:02},scene-{scene:02},{metric}", level, f"{HEADROOM * level:.5g}"]
            for device in range(self.devices)
            for scene in range(self.scenes)
            for metric, level in self.levels.items()
        ]

    def next_night(self) -> Iterator[str]:
        run = f"{date_of(self.count)},{zlib.crc32(str(self.count).encode()):08x}"
        self.count += 1
        for series in self.series:
            chance = self.random.random()
            if chance < STEP_CHANCE:
                series[1] *= self.random.choice((1.12, 1 / 1.12))
            name, level, limit = series
            value = level * self.random.gauss(1.3 if chance > 1 - SPIKE_CHANCE else 1, NOISE)
            yield f"{run},{name},{value:.5g},{limit}\n"

    def add_to(self, history: Path, nights: int = 365, binary: Path = RELEASE) -> Path:
        table = history.with_suffix(".csv")
        # A bare percentage under 1 would be refused, as it might be a fraction.
        metrics = gfxbudget("explain", "--json", "-", binary=binary).json["metrics"]
        shares = {metric["name"] for metric in metrics if metric.get("unit") == "%"}
        units = ["%" * (name.split(",")[-1] in shares) for name, *_ in self.series]
        with open(table, "w") as file:
            file.write("date,commit,device,scene,metric,value,budget_max,unit\n")
            for _ in range(nights):
                lines = zip(self.next_night(), units, strict=True)
                file.writelines(f"{line[:-1]},{unit}\n" for line, unit in lines)
        names = ("--history", history, "--title", TITLE, "--branch", "main")
        gfxbudget("history", "import", table, *names, binary=binary, expect=0, timeout=3600)
        table.unlink()
        return history
