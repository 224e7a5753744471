"""What comparing ten unchanged scenes costs on a simulated phone, in captures and installs."""

import json
import random
import tempfile
from pathlib import Path

from rig.phone import PACKAGE, PROFILE, Game, Phone, Rack, Scene, write_apk
from rig.product import RELEASE, gfxbudget
from rig.workload import Workload

SCENES, PAIRS = 10, 6
TARGET = 0.6


def compare(noise: float, *flags: object) -> int:
    """Gives the number of captures."""
    chance, work = random.Random(1), Workload()

    def noisy(_launch: int) -> Scene:
        return Scene(work.but(fragments=work.fragments * chance.gauss(1, noise)))

    with tempfile.TemporaryDirectory() as name, Rack(Path(name)) as rack:
        folder = Path(name)
        phone = rack.add(Phone(Game({None: noisy})))
        scenes = {f"scene-{n}": {"warmup": "0 s", "duration": "0.3 s"} for n in range(SCENES)}
        budget = {"title": "Bench", "package": PACKAGE, "budgets": {"overdraw": 2}}
        (folder / "budget.yaml").write_text(json.dumps(budget | {"scenes": scenes}))
        (folder / "r15.yaml").write_text(PROFILE)
        files = ["--budget", folder / "budget.yaml", "--devices", folder / "r15.yaml"]
        files += ["--apk", write_apk(folder / "pr.apk"), "--out", folder / "run"]
        files += ["--baseline-apk", write_apk(folder / "main.apk", build="main")]
        gfxbudget("run", *files, *flags, env=rack.env, binary=RELEASE, expect=0, timeout=900)
    captures, installs = len(phone.recordings), len(phone.installs)
    print(f"{noise:.1%} noise", *flags, f"- {captures} captures, {installs} installs", flush=True)
    return captures


def main() -> int:
    in_full = compare(0.02, "--pairs", PAIRS)
    share = max(compare(0.002), compare(0.02)) / in_full
    print(f"stopping early takes at most {share:.0%} of the captures (target: {TARGET:.0%})")
    return int(share > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
