"""`trend` and `tune` on a year of nights with 20 devices, 30 scenes and 20 metrics,
and how their cost grows with the number of devices."""

import json
import tempfile
from pathlib import Path
from statistics import median

from rig.cost import cost_of
from rig.nights import TITLE, Nights
from rig.product import RELEASE

MOST_MB = 256
LARGEST_FRONT_PAGE_MB = 2
MOST_GROWTH = 12
TRIES = 5


def budget_for(nights: Nights) -> str:
    own = {name: {"formula": "overdraw"} for name in nights.levels}
    limits = {name: 2 * level for name, level in nights.levels.items()}
    scenes = {f"scene-{scene:02}": {} for scene in range(nights.scenes)}
    return json.dumps({"title": TITLE, "metrics": own, "budgets": limits, "scenes": scenes})


def year_meets_targets() -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        nights = Nights()
        history = ["--history", nights.add_to(folder / "history.db")]
        (folder / "budget.yaml").write_text(budget_for(nights))
        export = cost_of(["sh", "-c", '"$0" history export "$@" | wc -l', RELEASE, *history])
        trend = cost_of([RELEASE, "trend", *history, "--out", folder / "trend"])
        budget = ["--budget", folder / "budget.yaml"]
        tune = cost_of([RELEASE, "tune", *history, *budget, "--split", "--write"])
        front_mb = (folder / "trend/index.html").stat().st_size / 1e6
        pages = [page.stat().st_size for page in (folder / "trend").rglob("*.html")]

    print(f"{int(export.out) - 1:,} values in {len(nights.series):,} series")
    for command, cost in (("trend", trend), ("tune --split --write", tune)):
        ratio = cost.cpu_s / export.cpu_s
        print(f"{command}: {cost.peak_mb:.0f} MB, {ratio:.1f} times the CPU of history export")
    print(f"front page: {front_mb:.2f} MB; all {len(pages)} pages: {sum(pages) / 1e6:.0f} MB")
    print(f"targets: trend under {MOST_MB} MB, its front page under {LARGEST_FRONT_PAGE_MB} MB")
    return trend.peak_mb < MOST_MB and front_mb < LARGEST_FRONT_PAGE_MB


def month_of(devices: int, folder: Path) -> tuple[Path, str]:
    """A short history, in which work that grows faster than the values cannot hide behind them."""
    nights = Nights(devices, levels={f"cost_{n}": 10.0 * (n + 1) for n in range(5)})
    return nights.add_to(folder / f"{devices}.db", 30), budget_for(nights)


def costs_of(history: Path, budget_text: str) -> dict[str, float]:
    budget, site = history.with_suffix(".yaml"), history.with_suffix(".site")
    budget.write_text(budget_text)
    tune = [RELEASE, "tune", "--history", history, "--budget", budget, "--split", "--write"]
    first, again = cost_of(tune), cost_of([*tune, "--headroom", "5%"])
    assert all(cost.out.splitlines()[-1].startswith("Changed") for cost in (first, again))
    trend = cost_of([RELEASE, "trend", "--history", history, "--out", site])
    return {
        "CPU time of tune --split --write": first.cpu_s,
        "the same on the file that it split": again.cpu_s,
        "peak memory of tune": max(first.peak_mb, again.peak_mb),
        "peak memory of trend": trend.peak_mb,
        "size of the trend": sum(file.stat().st_size for file in site.rglob("*.*")),
    }


def growth_meets_target() -> bool:
    with tempfile.TemporaryDirectory() as name:
        months = [month_of(devices, Path(name)) for devices in (20, 200)]
        pairs = [[costs_of(*month) for month in months] for _ in range(TRIES)]
    growth = {what: median(many[what] / few[what] for few, many in pairs) for what in pairs[0][0]}
    print(f"200 devices against 20, with 30 scenes, 5 metrics and 30 nights; median of {TRIES}:")
    for what, ratio in growth.items():
        print(f"  {what}: {ratio:.1f} times")
    print(f"target: at most {MOST_GROWTH} times")
    return max(growth.values()) <= MOST_GROWTH


def main() -> int:
    return int(not all([year_meets_targets(), growth_meets_target()]))


if __name__ == "__main__":
    raise SystemExit(main())
