"""Judging a stored run folder, with no phone.

tests/stored holds a folder of each format version, as `run` wrote it from simulated phones and,
since format 2, from vkcube on the host. Every release must judge each of them as below, so they are
never edited.
"""

import json
import shutil

import pytest

from rig.product import ROOT, gfxbudget

STORED = sorted((ROOT / "tests/stored").glob("run-format-*"))
TRACE = "captures/by-perfetto/forest/candidate-1-1.pftrace"
HUGE_CLUSTER = {"cores": 2**31 - 1, "hertz": 1e9}


@pytest.fixture
def folder(tmp_path):
    """The phones' part of the newest format."""
    copy = shutil.copytree(STORED[-1], tmp_path / "run")

    def drop_host(manifest, _):
        for entries in (manifest["plan"]["jobs"], manifest["captures"]):
            entries[:] = [entry for entry in entries if entry["device"] != "host"]
        profiles = manifest["plan"]["profiles"]
        profiles[:] = [profile for profile in profiles if profile["name"] != "host"]

    edit(copy, drop_host)
    return copy


def check(folder, *flags, expect: int):
    budget = folder / "budget.yaml"
    return gfxbudget("check", folder, "--budget", budget, "--json", "-", *flags, expect=expect)


def verdicts(outcome) -> list[str]:
    return [r["verdict"] for r in sorted(outcome.json["results"], key=lambda r: r["device"])]


def edit(folder, change):
    """Gives `change` the manifest and the record of the Perfetto capture."""
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest, next(c for c in manifest["captures"] if c["device"] == "by-perfetto"))
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_every_format_opens_whole(stored, tmp_path):
    results = check(stored, "--out", tmp_path, expect=0).json["results"]
    phones = [result for result in results if result["device"] != "host"]
    assert {result["device"] for result in phones} == {"by-gatord", "by-perfetto"}
    stated = {"overdraw": 1.608, "bandwidth": 3.1e9, "fps": 50, "busiest_thread_load": 40}
    for result in phones:
        assert {name: result["metrics"][name] for name in stated} == pytest.approx(stated, rel=1e-3)
        assert result["serial"].startswith("127.0.0.1:")


def test_format_2_keeps_the_host_the_pulled_logs_and_the_commit(tmp_path):
    report = check(ROOT / "tests/stored/run-format-2", "--out", tmp_path, expect=0).json
    metrics = {result["device"]: result["metrics"] for result in report["results"]}
    # The simulated game logged 250 draws, and vkcube makes one draw of a cube's 12 triangles.
    draws = {device: values["draw_calls"] for device, values in metrics.items()}
    assert draws == {"by-gatord": 250, "by-perfetto": 250, "host": 1}
    assert metrics["host"]["primitives_per_frame"] == 12 and report["commit"] == "c0ffee2"


def test_a_stricter_budget_judges_the_same_folder_again(folder):
    (folder / "budget.yaml").write_text("title: Generated\nbudgets: {overdraw: 1.5}\n")
    assert verdicts(check(folder, expect=1)) == ["fail", "fail"]


def test_a_scene_that_the_run_did_not_plan_is_an_error(folder):
    with open(folder / "budget.yaml", "a") as budget:
        budget.write("  desert: {}\n")
    assert "no capture covers the scene 'desert'" in check(folder, expect=3).out
    check(folder, "--scene", "forest", expect=0)


def test_a_profile_of_the_same_name_replaces_the_stored_one(folder):
    mended = folder / "by-perfetto.yaml"
    mended.write_text("gpu: {name: Mali-G72, cores: 3, mhz: 850, bus_bits: 256}\ndisplay: 9x9\n")
    assert verdicts(check(folder, "--device", mended, expect=1)) == ["pass", "fail"]


@pytest.mark.parametrize("suffix", [".pftrace", ".polls"])
def test_a_missing_file_is_an_error_of_its_scene_alone(folder, suffix):
    (folder / TRACE).with_suffix(suffix).unlink()
    assert verdicts(check(folder, expect=3)) == ["pass", "error"]


def test_a_planned_capture_that_was_never_made_is_an_error(folder):
    edit(folder, lambda manifest, record: manifest["captures"].remove(record))
    outcome = check(folder, expect=3)
    assert verdicts(outcome) == ["pass", "error"] and "--resume" in outcome.out


def test_a_good_attempt_counts_over_a_failed_one(folder):
    lost = {"attempt": 2, "error": "the phone was lost", "files": {}}
    edit(folder, lambda manifest, record: manifest["captures"].append(record | lost))
    check(folder, expect=0)
    edit(folder, lambda manifest, record: manifest["captures"].remove(record))
    assert "the phone was lost" in check(folder, expect=3).out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=99), "upgrade gfxbudget"),
        (lambda manifest, _: manifest.pop("format"), "not a gfxbudget manifest"),
        (lambda manifest, _: manifest["plan"].update(jobs=[]), "no jobs"),
        (lambda manifest, _: manifest["plan"].update(profiles=[]), "no profile"),
        (lambda manifest, _: manifest["plan"]["profiles"][0].update(gpu="Mali-G27"), "Mali-G27"),
        (lambda manifest, _: manifest["plan"]["jobs"][0].update(shard=2), "shard"),
        (lambda _, record: record.update(files={}), "neither a file nor an error"),
        (lambda _, record: record.update(build="other"), "build"),
        (lambda _, record: record["files"].update(counters=f"../run/{TRACE}"), "outside"),
        (lambda _, record: record["files"].update(screenshot="/a.png"), "outside"),
    ],
)
def test_a_damaged_manifest_is_exit_3_with_the_cause(folder, change, message):
    edit(folder, change)
    said = " ".join(check(folder, expect=3).err.split())
    assert "manifest.json" in said and message in said


def scene_of(manifest) -> dict:
    return manifest["plan"]["jobs"][0]["scene"]


def with_scenes(manifest, count: int, repeat: int) -> None:
    job = manifest["plan"]["jobs"][0]
    scenes = (job["scene"] | {"name": f"s{n}", "repeat": repeat} for n in range(count))
    manifest["plan"]["jobs"] = [job | {"scene": scene} for scene in scenes]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m, _: scene_of(m).update(repeat=101), "repeat: 101 is not between 1 and 100"),
        (lambda m, _: scene_of(m).update(duration_s=1e12), "job 1: duration:"),
        (lambda m, _: scene_of(m).update(warmup_s=-1), "job 1: warmup:"),
        (lambda m, _: scene_of(m).update(target_fps=1001), "job 1: target_fps:"),
        (lambda m, _: scene_of(m).update(height=16385), "resolution: height:"),
        (lambda m, _: scene_of(m).update(extras=[{"key": "a", "value": "b"}] * 101), "100 entries"),
        (lambda m, _: m["plan"]["profiles"][0].update(gpu_cores=65), "gpu: cores: 65"),
        (lambda m, _: m["plan"]["profiles"][0].update(bus_bits=1), "gpu: bus_bits: 1 "),
        (lambda m, _: m["plan"]["profiles"][0].update(clusters=[HUGE_CLUSTER]), "cpu: cores:"),
        (lambda m, _: m["plan"].update(setup=[{"command": "a"}] * 5001), "5000 entries"),
        (lambda m, _: m["plan"]["jobs"].append(m["plan"]["jobs"][0]), "twice"),
        (lambda m, _: with_scenes(m, 2001, 1), "limit of 2000 scenes"),
        (lambda m, _: with_scenes(m, 501, 100), "50100 captures, more than the limit of 50000"),
        (lambda _, record: record.update(attempt=2**31 - 1), "'attempt' is over the limit"),
        (lambda m, _: m.update(more=[0] * 3_000_000), "limit of 3000000 values"),
        (lambda m, _: m.update(more=" " * (64 << 20)), "limit of 67108864 bytes"),
    ],
)
def test_a_manifest_has_the_limits_of_budget_files_and_a_size(folder, change, message):
    edit(folder, change)
    said = " ".join(check(folder, expect=3).err.split())
    assert "manifest.json" in said and message in said


def test_a_manifest_may_reach_the_limits(folder):
    edit(folder, lambda manifest, _: scene_of(manifest).update(repeat=100, warmup_s=4 * 3600))
    assert "was planned but never captured" in " ".join(check(folder, expect=3).err.split())


def test_a_cut_off_manifest_is_exit_3(folder):
    manifest = folder / "manifest.json"
    manifest.write_bytes(manifest.read_bytes()[:-20])
    assert "cut-off JSON" in check(folder, expect=3).out


def test_folders_of_two_builds_are_not_mixed_but_can_be_compared(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    edit(other, lambda manifest, _: manifest["plan"].update(apk_digest="another"))
    assert "different builds" in check(folder, other, expect=2).err
    assert gfxbudget("diff", folder, other, "--json", "-", expect=0).json["changes"] == []
