import subprocess

import pytest
import yaml

from rig import ci, needs, perfetto, streamline
from rig.phone import PACKAGE, Game, Phone, Rack, Scene, write_apk
from rig.product import gfxbudget
from rig.workload import ADRENO, Workload

OF_A_RUN = ["memory_pss", "startup_time", "apk_size"]  # no capture file alone has these


def init(folder, *flags, expect=0):
    return gfxbudget("init", *flags, cwd=folder, expect=expect)


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_works_with_no_flags_and_what_it_writes_lints(tmp_path):
    init(tmp_path)
    files = tree(tmp_path)
    assert set(files) == {
        "budget.yaml",
        "devices/oppo-r15.yaml",
        "devices/galaxy-s10.yaml",
        "devices/xiaomi-10-pro.yaml",
        ".github/workflows/gfxbudget-pull-request.yml",
        ".github/workflows/gfxbudget-nightly.yml",
    }
    assert yaml.safe_load(files["budget.yaml"])["title"] == tmp_path.name
    assert yaml.safe_load(files["budget.yaml"])["pull_requests"] == {"fail_on": "new"}
    assert "budget: budget.yaml" in files[".github/workflows/gfxbudget-nightly.yml"]
    assert not any("skyforge" in text for text in files.values())
    assert gfxbudget("lint", "budget.yaml", "devices", cwd=tmp_path, expect=0).err == ""


def test_its_workflows_pass_actionlint(tmp_path):
    assert "replace your-org/gfxbudget" in init(tmp_path).out
    assert all("uses: your-org/gfxbudget" in text for text in tree(tmp_path / ".github").values())
    subprocess.run([needs.program("actionlint"), *tmp_path.glob(".github/*/*")], check=True)


def test_the_scenes_in_its_comment_lint_too(tmp_path):
    init(tmp_path)
    head, example = (tmp_path / "budget.yaml").read_text().split("#\n# scenes:")
    text = head + "scenes:" + example.replace("\n# ", "\n")
    assert {"launch", "host", "passes"} <= set(yaml.safe_load(text)["scenes"]["forest"])
    (tmp_path / "budget.yaml").write_text(text)
    gfxbudget("lint", tmp_path / "budget.yaml", expect=0)


def test_flags_choose_the_names_the_phones_and_the_ci_system(tmp_path):
    title = 'Sky: "Forge" $(id) @PACKAGE@ 森林\n#2'
    flags = ["--title", title, "--package", "a.b", "--device", "Pixel 6a", "--ci", "jenkins"]
    init(tmp_path, "new/game", *flags)
    files = tree(tmp_path / "new/game")
    name = "sky-forge-id-package-2.yaml"
    jobs = {"Jenkinsfile.gfxbudget-pull-request", "Jenkinsfile.gfxbudget-nightly"}
    assert set(files) == {name, "devices/pixel-6a.yaml"} | jobs
    budget = yaml.safe_load(files[name])
    assert (budget["title"], budget["package"]) == (title, "a.b")
    assert all(f"'{name}'" in files[job] for job in jobs)


def test_overwrites_nothing_and_follows_what_is_there(tmp_path):
    (tmp_path / "devices").mkdir()
    mine = {"budget.yaml": "mine", "Jenkinsfile": "mine", "devices/ours.yaml": "mine"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "Jenkinsfile.gfxbudget-nightly").symlink_to("nowhere")
    result = init(tmp_path, "--json", "-").json
    assert result == {
        "kept": ["budget.yaml", "Jenkinsfile.gfxbudget-nightly"],
        "written": ["Jenkinsfile.gfxbudget-pull-request"],
    }
    files = tree(tmp_path)
    del files["Jenkinsfile.gfxbudget-pull-request"]
    assert files == mine


@pytest.mark.parametrize("flags", [["--device", "pixel-99"], ["--ci", "travis"], ["--title", ""]])
def test_a_wrong_flag_leaves_no_file(tmp_path, flags):
    init(tmp_path, *flags, expect=2)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("device", "work", "skipped"),
    [("oppo-r15", Workload(), []), ("xiaomi-10-pro", ADRENO, ["overdraw"])],
    ids=["mali", "adreno"],
)
def test_its_budget_judges_a_capture_of_either_vendor(tmp_path, device, work, skipped):
    init(tmp_path, "--package", PACKAGE)
    system = perfetto.System(fps=60, package=PACKAGE)
    perfetto.write(tmp_path / "menu.pftrace", work, 2, system)
    arguments = ["menu.pftrace", "--budget", "budget.yaml", "--device", f"devices/{device}.yaml"]
    (result,) = gfxbudget("check", *arguments, "--json", "-", cwd=tmp_path).json["results"]
    unjudged = [check for check in result["checks"] if check["verdict"] in ("skipped", "error")]
    assert [(check["metric"], check["verdict"]) for check in unjudged] == [
        (metric, "skipped") for metric in [*skipped, *OF_A_RUN]
    ]
    assert len(result["checks"]) > 5


def test_its_budget_judges_a_streamline_export_as_it_suggests(tmp_path):
    printed = init(tmp_path, "--device", "oppo-r15").out
    streamline.write_workload(tmp_path / "FILE.csv", Workload(cycles=500e6))
    (line,) = (line for line in printed.splitlines() if "gfxbudget check" in line)
    command = line.replace("PHONE", "oppo-r15").split()[1:]
    (result,) = gfxbudget(*command, "--json", "-", cwd=tmp_path, expect=0).json["results"]
    skipped = [c["metric"] for c in result["checks"] if "value" not in c]
    assert skipped == ["fps", "missed_frame_rate", "hitches_per_minute", *OF_A_RUN]
    # Its optional fps lets no capture without frames pass unless the rate is stated.
    unstated = [word for word in command if word not in ("--fps", "60")]
    assert "known frame rate with --fps" in gfxbudget(*unstated, cwd=tmp_path, expect=3).out


def test_the_command_that_it_suggests_gives_a_first_run(tmp_path):
    game = tmp_path / "game"
    printed = init(tmp_path, game, "--package", PACKAGE, "--device", "oppo-r15").out
    write_apk(game / "game.apk")
    # Recording takes real time.
    with (game / "budget.yaml").open("a") as budget:
        budget.write("warmup: 0 s\nduration: 1 s\n")
    with Rack(tmp_path) as rack:
        rack.add(Phone(Game({None: Scene(Workload(), fps=30)})))
        command = printed.splitlines()[-1].split()[1:]
        outcome = gfxbudget(*command, "--json", "-", cwd=game, env=rack.env, expect=1)
    verdicts = {check["metric"]: check["verdict"] for check in outcome.json["results"][0]["checks"]}
    # The workload keeps the GPU 94% busy, and at 30 fps shades each screen pixel 8.2 times.
    assert verdicts.pop("gpu_load") == verdicts.pop("overdraw_per_screen_pixel") == "fail"
    assert set(verdicts.values()) == {"pass"}


@pytest.mark.parametrize(
    ("system", "job"),
    [("github", ".github/workflows/gfxbudget-host.yml"), ("jenkins", "Jenkinsfile.gfxbudget-host")],
)
def test_the_host_needs_no_profile_no_package_and_no_phones_job(tmp_path, system, job):
    printed = init(tmp_path, "--device", "host", "--ci", system).out
    files = tree(tmp_path)
    assert set(files) == {"budget.yaml", job}
    assert "budget.yaml" in files[job] and "your-org/gfxbudget" in files[job]
    assert "replace your-org/gfxbudget" in printed
    assert "package" not in printed + files["budget.yaml"]
    (tmp_path / "budget.yaml").write_text(files["budget.yaml"].replace("\n    # ", "\n    "))
    assert gfxbudget("lint", "budget.yaml", cwd=tmp_path, expect=0).err == ""


def test_the_hosts_job_can_be_added_later_as_it_suggests(tmp_path):
    assert "--device host" in init(tmp_path).out
    added = init(tmp_path, "--device", "host", "--json", "-").json
    assert added == {"kept": ["budget.yaml"], "written": [".github/workflows/gfxbudget-host.yml"]}


@pytest.mark.parametrize("phones", [[], ["--device", "oppo-r15"]], ids=["alone", "with a phone"])
def test_the_host_command_that_it_suggests_gives_a_first_run(tmp_path, phones):
    needs.program("Xvfb")
    printed = init(tmp_path, "--device", "host", *phones).out
    assert not (tmp_path / "devices/host.yaml").exists()
    ci.write_cube(tmp_path / "build/linux")
    (line,) = (line for line in printed.splitlines() if "--devices host" in line)
    (result,) = gfxbudget(*line.split()[1:], "--json", "-", cwd=tmp_path, expect=0).json["results"]
    assert result["metrics"]["primitives_per_frame"] == 12
