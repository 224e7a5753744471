"""Generated run folders with every kind of outcome, and readers for the reports made of them."""

import json
import math
import struct
import subprocess
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import yaml

from rig import needs, passes, perfetto
from rig.browser import Document
from rig.perfetto import System
from rig.perfetto_packets import PACKAGE
from rig.product import Outcome, gfxbudget
from rig.workload import ADRENO, MALI_G78, Workload

DATE = "2026-03-02T02:00:00Z"
PERIOD = 0.1
FILES = ("junit.xml", "result.json", "summary.md", "report.html")
HOSTILE = (
    "<script>a</script>\"'&amp;]]>|`b`*c*~~d~~[e](f)\\\n::error::g ##[error]\x1b[31m\u202e"
    "%0A%s, @h #1 :tada: https://i.example 森林"
)


@dataclass(frozen=True)
class Input:
    """One device and scene of a run. `work` has a workload for each PERIOD."""

    device: str
    scene: str
    work: list[Workload]
    system: System = System(fps=60)
    error: str | None = None


def steady(work: Workload, seconds: float = 1) -> list[Workload]:
    return [work] * round(seconds / PERIOD)


def lively(work: Workload, seconds: float, burst: tuple[float, float] = (0, 0)) -> list[Workload]:
    """Sways by a few percent, and has far more overdraw and traffic during the burst."""
    phases = []
    for step in range(round(seconds / PERIOD)):
        now = work.scaled(1 + 0.03 * math.sin(step / 7) + 0.015 * math.sin(step * 1.7))
        fragments, traffic = now.fragments * (1 + 0.04 * math.sin(step / 3)), now.traffic
        if burst[0] <= step * PERIOD + PERIOD / 2 < burst[1]:
            fragments, traffic = fragments * 2.6, traffic * 1.9
        phases.append(now.but(fragments=fragments, traffic=traffic))
    return phases


def picture(width: int = 456, height: int = 216) -> bytes:
    """A PNG of sky over hills."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    hills = [140 + 22 * math.sin(x / 50) for x in range(width)]
    rows = (bytes([0, *(y > top for top in hills)]) for y in range(height))
    header = b"IHDR" + struct.pack(">II5B", width, height, 8, 3, 0, 0, 0)
    palette = b"PLTE" + bytes([150, 200, 240, 60, 130, 70])
    chunks = (header, palette, b"IDAT" + zlib.compress(b"".join(rows)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def write_run(folder: Path, inputs: list[Input], title: str = "Skyforge") -> Path:
    """A run folder of format 1, as `run` would leave it before judging."""
    folder.mkdir(parents=True)
    (folder / "screen.png").write_bytes(picture())
    size = {"width": 2280, "height": 1080}
    profiles, jobs, captures = {}, [], []
    for number, item in enumerate(inputs):
        gpu = item.work[0]
        profiles[item.device] = size | {"name": item.device, "gpu": gpu.gpu, "bus_bits": 128}
        profiles[item.device] |= {"gpu_cores": gpu.cores, "gpu_hertz": gpu.mhz * 1e6}
        scene = size | {"name": item.scene, "package": PACKAGE, "target_fps": 60, "repeat": 1}
        scene["duration_s"] = len(item.work) * PERIOD
        jobs.append({"device": item.device, "shard": 1, "scene": scene})
        record = {"device": item.device, "scene": item.scene, "build": "candidate", "date": DATE}
        record |= {"repeat": 1, "attempt": 1, "phone": {"serial": f"generated-{item.device}"}}
        if item.error:
            record["error"] = item.error
        else:
            record["files"] = {"counters": f"{number}.pftrace", "screenshot": "screen.png"}
            phases = [(work, PERIOD) for work in item.work]
            perfetto.write(folder / f"{number}.pftrace", phases, system=item.system, period=PERIOD)
        captures.append(record)
    plan = {"title": title, "shard": 1, "shard_count": 1, "jobs": jobs}
    plan["profiles"] = list(profiles.values())
    manifest = {"format": 1, "date": DATE, "plan": plan, "captures": captures}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def write_host_records(folder: Path, **builds: list[str]) -> Path:
    """A run folder of the scene `forest` on the host, from the text of each build's records.

    Two repeats were planned, or with a baseline two to six pairs.
    """
    folder.mkdir(parents=True)
    (folder / "screen.png").write_bytes(picture())
    size = {"width": 640, "height": 360}
    scene = size | {"name": "forest", "target_fps": 60, "repeat": 2, "duration_s": 1}
    scene["host"] = {"run": ["./game"], "frames": len(builds["candidate"][0].splitlines()) - 2}
    captures = []
    for build, texts in builds.items():
        for repeat, text in enumerate(texts, 1):
            files = {"counters": f"{build}-{repeat}.passes", "screenshot": "screen.png"}
            (folder / files["counters"]).write_text(text)
            record = {"device": "host", "scene": "forest", "build": build, "repeat": repeat}
            captures.append(record | {"date": DATE, "attempt": 1, "files": files})
    plan = {"title": "Skyforge", "shard": 1, "shard_count": 1}
    plan["build_folders"] = {build: [build] for build in builds}
    plan["jobs"] = [{"device": "host", "shard": 1, "scene": scene}]
    if "baseline" in builds:
        plan["jobs"][0] |= {"fewest_pairs": 2, "scene": scene | {"repeat": 6}}
    plan["profiles"] = [size | {"name": "host", "gpu": "host", "bus_bits": 128}]
    manifest = {"format": 1, "date": DATE, "plan": plan, "captures": captures}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def write_host_run(folder: Path, **builds: list[dict]) -> Path:
    """The same, with two equal repeats of each build's frames."""
    records = {build: [passes.text(frames)] * 2 for build, frames in builds.items()}
    return write_host_records(folder, **records)


def edit_manifest(folder: Path, change: Callable[[dict], object]) -> Path:
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def write_comparison(folder: Path, candidate: Input, baseline: Input, **marks: object) -> Path:
    """Two equal pairs of the candidate's scene. `marks` go into the baseline's records."""

    def pair(manifest: dict) -> None:
        plan, (after, before) = manifest["plan"], manifest["captures"]
        plan["apks"] = {"candidate": ["pr.apk"], "baseline": ["main.apk"]}
        plan["jobs"] = plan["jobs"][:1]
        plan["jobs"][0]["scene"]["repeat"] = 2
        records = after, before | {"build": "baseline"} | marks
        manifest["captures"] = [record | {"repeat": n} for record in records for n in (1, 2)]

    return edit_manifest(write_run(folder, [candidate, baseline]), pair)


def check(
    folder: Path,
    inputs: list[Input] | None,
    *flags: object,
    expect: int,
    env: dict | None = None,
    preexec_fn: Callable | None = None,
    **keys: object,
) -> Outcome:
    """Judges folder/run, made of the takes if any, into folder/out. `keys` go into the budget."""
    if inputs:
        write_run(folder / "run", inputs)
    budget = {"title": "Skyforge", "budgets": {"overdraw": 2}} | keys
    (folder / "budget.yaml").write_text(yaml.safe_dump(budget, sort_keys=False))
    arguments = "check", "run", "--budget", "budget.yaml", "--out", "out", *flags
    return gfxbudget(*arguments, cwd=folder, expect=expect, env=env, preexec_fn=preexec_fn)


NIGHT_BUDGET = """\
title: Skyforge
package: com.example.skyforge
budgets:
  fps: auto
  overdraw: {max: 2.5, warn: 2.0}
  bandwidth: 5 GB/s
  gpu_load: {max: 98%, warn: 85%}
  bytes_per_frame: watch
"""


def write_night(folder: Path) -> tuple[Path, Path]:
    """Three phones and three scenes of 10 s. Returns the run folder and its budget file."""
    calm = Workload(cycles=560e6)
    fast, adreno = MALI_G78.but(cycles=300e6), ADRENO.but(cycles=380e6)
    functions = {"Crowd::FindPaths": 46, "Physics::Step": 21, "std::sort<Agent*>": 9}
    slow_cpu = System(fps=44, threads={"UnityMain": 0.98}, functions=functions)
    inputs = [
        Input("oppo-r15", "menu", lively(calm.scaled(0.5), 10)),
        Input("oppo-r15", "forest", lively(calm.but(cycles=790e6), 10, burst=(4, 8))),
        Input("oppo-r15", "market", lively(calm, 10), slow_cpu),
        Input("pixel-6", "menu", lively(fast.scaled(0.5), 10)),
        Input("pixel-6", "forest", lively(fast, 10, burst=(4, 6))),
        Input("pixel-6", "market", lively(fast, 10)),
        Input("xiaomi-10", "menu", lively(adreno.scaled(0.5), 10)),
        Input("xiaomi-10", "forest", lively(adreno, 10)),
        Input("xiaomi-10", "market", [adreno], error="the phone was lost while recording"),
    ]
    run = write_run(folder / "run", inputs)
    (folder / "skyforge.yaml").write_text(NIGHT_BUDGET)
    return run, folder / "skyforge.yaml"


def read_junit(folder: Path) -> ElementTree.Element:
    """Holds the file to Jenkins' schema, and its counts to its cases."""
    path, schema = folder / "junit.xml", needs.shared("reference/junit-10.xsd")
    subprocess.run([needs.program("xmllint"), "--noout", "--schema", schema, path], check=True)
    root = ElementTree.parse(path).getroot()
    for group in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(group.get(count)) == len(list(group.iter(tag)))
    names = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert names and len(set(names)) == len(names)
    return root


def read_markdown(path: Path) -> Document:
    """As GitHub's own Markdown library renders it, with raw HTML let through."""
    command = [needs.program("cmark-gfm"), "--unsafe", "-e", "table", "-e", "strikethrough", path]
    return Document(subprocess.run(command, capture_output=True, check=True).stdout.decode())
