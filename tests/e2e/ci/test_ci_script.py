"""ci/gfxbudget-ci, which holds the logic of the GitHub action and of the Jenkins pipelines."""

import gzip
import json
import signal
import subprocess
from pathlib import Path

import pytest

from rig import ci, needs
from rig.ci import git
from rig.phone import Phone
from rig.product import Outcome, environment
from rig.reports import HOSTILE


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder = ci.write_title(folder / "game")
        self.origin, self.output = folder / "origin.git", folder / "output"
        self.env = ci.programs_on_path(folder / "bin") | {"GITHUB_OUTPUT": self.output}

    def variables(self, **settings: object) -> dict:
        usual = {"budget": "skyforge.yaml", "captures": "light.csv", "device": "oppo-r15"}
        return self.env | {f"GFXBUDGET_{k.upper()}": v for k, v in (usual | settings).items()}

    def run(self, expect: int, **settings: object) -> Outcome:
        self.output.write_text("")
        env = self.variables(**settings)
        return ci.shell("gfxbudget-ci", cwd=self.folder, env=env, expect=expect)

    @property
    def outputs(self) -> dict[str, str]:
        return dict(line.split("=", 1) for line in self.output.read_text().splitlines())

    def add_origin(self) -> None:
        git("init", "--bare", self.origin, cwd=self.folder)
        git("init", cwd=self.folder)
        git("remote", "add", "origin", self.origin, cwd=self.folder)

    def recorded_commits(self) -> set[str]:
        blob = subprocess.check_output(["git", "show", "history:history.db.gz"], cwd=self.origin)
        (self.origin / "h.db").write_bytes(gzip.decompress(blob))
        return ci.commits_in(self.origin / "h.db")


@pytest.fixture
def job(tmp_path: Path) -> Job:
    return Job(tmp_path)


@pytest.mark.parametrize(
    ("capture", "code", "verdict"),
    [("light", 0, "pass"), ("heavy", 1, "fail"), ("empty", 3, "error")],
)
def test_it_exits_as_the_gate_does_and_sets_outputs(job, capture, code, verdict):
    for fail, expect in (("true", code), ("false", 0)):
        job.run(expect, captures=f"{capture}.csv", fail=fail)
        assert (job.outputs["exit-code"], job.outputs["verdict"]) == (str(code), verdict)
        assert job.outputs.get("cause") == ("capture" if code == 3 else None)
        for name in ("report", "junit", "result", "summary"):
            assert (job.folder / job.outputs[name]).is_file()


@pytest.mark.parametrize(("baseline", "code"), [("", 0), ("build/linux-base", 1)])
def test_a_larger_build_fails_on_the_host_only_against_its_baseline(job, baseline, code):
    ci.write_host_title(job.folder, size=128)
    settings = {"captures": "", "device": "", "devices": "host", "build": "build/linux"}
    job.run(code, baseline_build=baseline, **settings)
    (result,) = json.loads((job.folder / job.outputs["result"]).read_text())["results"]
    failed = [(c["metric"], c["kind"]) for c in result["checks"] if c["verdict"] == "fail"]
    assert failed == [("attachment_bytes_per_frame", "comparison")] * code


def test_a_game_that_crashes_fails_with_its_cause_which_the_next_build_does_not_inherit(job):
    ci.write_host_title(job.folder)
    (job.folder / "build/linux/game.x86_64").write_text(
        '#!/bin/sh\necho "$MY_TOKEN"; kill -SEGV $$'
    )
    job.env |= {"MY_TOKEN": "hunter2hunter2"}
    outcome = job.run(3, captures="", device="", devices="host", build="build/linux")
    out = job.folder / "gfxbudget-out"
    assert job.outputs["cause"] == "game" and (out / "cause.txt").read_text() == "game\n"
    assert "the game is at fault" in outcome.err and "hunter2" not in outcome.text
    assert json.loads((out / "result.json").read_text())["results"][0]["log_end"] == ["[redacted]"]
    job.run(2, budget="missing.yaml")
    assert not (out / "cause.txt").exists()


def test_wrong_usage_always_fails_and_leaves_no_earlier_report(job):
    job.run(0)
    job.run(2, budget="missing.yaml", fail="false")
    assert job.outputs == {"exit-code": "2", "verdict": "error"}
    assert not (job.folder / "gfxbudget-out/junit.xml").exists()
    assert "true or false" in job.run(2, record="yes").err


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"apk": "game.apk"}, "APK"),
        ({"baseline_apk": "old.apk"}, "BASELINE_APK"),
        ({"obb": "game.obb"}, "OBB"),
        ({"build": "linux"}, "BUILD"),
        ({"baseline_build": "linux"}, "BASELINE_BUILD"),
        ({"captures": "", "devices": "oppo-r15"}, "DEVICE"),
        ({"history": "history.db", "history_branch": "history"}, "HISTORY"),
        ({"trend": "trend"}, "TREND"),
        ({"fetch": "true"}, "FETCH"),
        ({"bisect": "result.json"}, "BISECT"),
        ({"bisect": "result.json", "fetch": "true"}, "CAPTURES"),
        ({"bisect": "result.json", "fetch": "true", "record": "true"}, "RECORD"),
        ({"comment": "yes"}, "COMMENT"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(job, settings, named):
    assert f": GFXBUDGET_{named} " in job.run(2, fail="false", **settings).err
    assert job.outputs == {"exit-code": "2", "verdict": "error"}


def test_lines_are_paths_or_globs_and_never_shell_code(job):
    names = ["a b", "$(touch ran)", "-x", "[c]", "night 1", "night 2"]
    for name in names:
        (job.folder / f"{name}.csv").write_bytes((job.folder / "light.csv").read_bytes())
    job.run(0, captures="a b.csv\r\n\n  $(touch ran).csv\n-x.csv\n[c].csv\nnight *.csv\n")
    results = json.loads((job.folder / job.outputs["result"]).read_text())["results"]
    assert [result["scene"] for result in results] == names
    assert not (job.folder / "ran").exists()


def test_the_reports_say_that_there_was_no_history(job):
    job.run(0, history="absent.db")
    heading = (job.folder / job.outputs["summary"]).read_text().splitlines()[0]
    assert "2 of 2 series not compared with the history" in heading
    assert not (job.folder / "absent.db").exists()


PULL_REQUESTS = {
    "GITHUB_BASE_REF": "main",
    "GITHUB_REF_NAME": "gh-readonly-queue/main/pr-12-0a1b2c",
    "CHANGE_TARGET": "main",
    "ghprbTargetBranch": "main",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME": "main",
}


def test_nights_are_kept_on_a_branch_that_pull_requests_only_read(job):
    job.add_origin()
    assert "no history yet" in job.run(0, history_branch="history").err
    for commit in ("one", "two"):
        job.env |= {"GITHUB_SHA": commit, "GITHUB_REF_NAME": "main"}
        job.run(0, history_branch="history", record="true", trend="trend")
    assert (job.folder / job.outputs["trend"] / "index.html").is_file()
    pushed = git("rev-parse", "history", cwd=job.origin)
    # Even the same file, pushed again, would make a night that is under way lose its lease.
    night = job.env | {"GITHUB_SHA": "three", "GIT_COMMITTER_DATE": "2026-01-01T00:00Z"}
    for variable, value in PULL_REQUESTS.items():
        job.env = night | {variable: value}
        assert "no history yet" not in job.run(0, history_branch="history", record="true").err
        assert git("rev-parse", "history", cwd=job.origin) == pushed, variable
    assert job.recorded_commits() == {"one", "two"}
    assert git("rev-list", "--count", "history", cwd=job.origin) == "1"


def test_either_store_takes_the_nights_and_is_only_read_by_pull_requests(job, store):
    def compared_with(**settings: object) -> str:
        job.run(0, history=store, **settings)
        return (job.folder / job.outputs["result"]).read_text()

    job.env |= {"GITHUB_SHA": "early", "GITHUB_REF_NAME": "main"}
    assert "2 of 2 series not compared" in compared_with(target_branch="main")
    for commit in "one", "two":
        job.env["GITHUB_SHA"] = commit
        job.run(0, history=store, record="true", trend="trend")
    assert (job.folder / job.outputs["trend"] / "index.html").is_file()
    job.env["GITHUB_SHA"] = "late"
    assert "2 of 5" in compared_with()
    job.env["GITHUB_BASE_REF"] = "main"
    assert "2 of 5" in compared_with(record="true")
    assert ci.commits_in(store) == {"one", "two"}


def test_a_servers_password_comes_from_the_environment_and_is_never_shown(job, stores, postgres):
    url = ci.with_password(stores.new("postgres"), postgres, "hunter2")
    settings = {"record": "true", "trend": "trend"}
    said = job.run(3, history=url, target_branch="main").text
    assert "PGPASSWORD" in said
    said += job.run(2, history=url.replace("@", ":hunter2@"), **settings).text
    said += job.run(2, history=f"{url}?password=hunter2", **settings).text
    said += job.run(2, history=f"{url}?password=hunter2", history_branch="history").text
    job.env["PGPASSWORD"] = "hunter2"
    said += job.run(0, history=url, **settings).text + job.output.read_text()
    assert "hunter2" not in said
    assert not [file for file in job.folder.rglob("*.*") if b"hunter2" in file.read_bytes()]


def test_a_run_with_a_target_branch_is_a_pull_request(job):
    job.run(0, history="history.db", record="true", target_branch="release/1.4")
    result = json.loads((job.folder / job.outputs["result"]).read_text())
    assert result["target_branch"] == "release/1.4"
    assert not (job.folder / "history.db").exists()


def test_a_branch_with_other_files_is_never_replaced(job):
    job.add_origin()
    git("add", ".", cwd=job.folder)
    git("commit", "-m", "The game", cwd=job.folder)
    git("push", "origin", "HEAD:refs/heads/main", cwd=job.folder)
    assert "only history.db.gz" in job.run(3, history_branch="main", record="true").err
    assert git("rev-parse", "main", cwd=job.origin) == git("rev-parse", "HEAD", cwd=job.folder)


def test_a_night_recorded_meanwhile_is_not_overwritten(job, tmp_path):
    job.add_origin()
    job.env["GITHUB_SHA"] = "one"
    job.run(0, history_branch="history", record="true")
    # Before it judges, this gfxbudget lets another job record.
    rival = tmp_path / "rival/gfxbudget"
    rival.parent.mkdir()
    rival.write_text('#!/bin/sh\nPATH=${PATH#*:}\nGITHUB_SHA=rival gfxbudget-ci\ngfxbudget "$@"\n')
    rival.chmod(0o755)
    job.env |= {"GITHUB_SHA": "two", "PATH": f"{rival.parent}:{job.env['PATH']}"}
    assert "cannot push the history" in job.run(3, history_branch="history", record="true").err
    assert job.recorded_commits() == {"one", "rival"}


@pytest.mark.parametrize(("capture", "code"), [("light.csv", 3), ("heavy.csv", 1)])
def test_later_trouble_is_an_error_unless_the_gate_failed(job, capture, code):
    settings = {"history": "history.db", "record": "true", "trend": "light.csv/trend"}
    assert "no trend report was made" in job.run(code, captures=capture, **settings).err


def test_cancelling_the_script_gives_the_phone_back_and_writes_reports(job, open_studio):
    studio = open_studio()
    studio.farm.add(Phone())
    studio.scenes("forest", warmup="10 min")
    settings = {"budget": studio.budget_file, "devices": studio.folder / "devices", "captures": ""}
    settings["device"] = ""
    env = environment(job.variables(apk=studio.apk, out=studio.out, **settings) | studio.farm.env)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    studio.process = subprocess.Popen(["gfxbudget-ci"], env=env, **pipes)
    studio.wait_for_line("warming up")
    studio.process.send_signal(signal.SIGTERM)
    studio.finish(3)
    assert studio.junit_errors and job.outputs["verdict"] == "error"
    studio.farm.assert_all_given_back()


def test_the_launcher_is_passed_on_and_only_for_capturing(job):
    assert "GFXBUDGET_PRODUCER is for capturing" in job.run(2, producer="absent").text
    outcome = job.run(2, captures="", device="", devices="oppo-r15", producer="absent")
    assert "--producer: there is no file 'absent'" in outcome.text


BISECT = {
    "captures": "",
    "device": "",
    "devices": "devices",
    "bisect": "night.json",
    "fetch": "get",
}


def regression(scene: str, value: float, level: float = 100, **more: object) -> dict:
    """A scene of result.json."""
    check = {"metric": "fps", "verdict": "fail", "value": value, "baseline": {"level": level}}
    check |= {"origin": "new", "last_good_commit": "aaaa", "first_bad_commit": "bbbb"}
    check["bisect_command"] = "touch ran"
    return {"device": "phone", "scene": scene, "checks": [check | more]}


def flags_of_bisect(job: Job, scenes: list[dict], **settings: object) -> dict[str, str]:
    needs.program("jq")
    noted = job.folder.parent / "bin/arguments"
    ci.note_arguments_of("gfxbudget", noted.parent)
    noted.write_text("")
    (job.folder / "night.json").write_text(json.dumps({"commit": "cccc", "results": scenes}))
    job.run(0, **BISECT | settings)
    words = noted.read_bytes().decode().split("\0")[1:-1]
    return dict(zip(words[::2], words[1::2], strict=True))


def test_the_largest_new_regression_is_bisected_and_its_names_stay_text(job):
    name = f"$(touch ran) `touch ran` * {HOSTILE}"
    others = [
        regression("inherited", 900, origin="inherited"),
        regression("suspect", 900, verdict="warn"),
        regression("over budget", 900, last_good_commit=None),
        regression("same commit", 900, last_good_commit="bbbb"),
        regression("quarantined", 900) | {"quarantine": {"reason": "flaky"}},
    ]
    assert not flags_of_bisect(job, others)
    scenes = [*others, regression(name, 70, **{"pass": name}), regression("small", 120)]
    assert flags_of_bisect(job, scenes, farm="farm.yaml") == {
        "--good": "aaaa",
        "--bad": "bbbb",
        "--device": "phone",
        "--scene": name,
        "--metric": "fps",
        "--pass": name,
        "--budget": "skyforge.yaml",
        "--fetch": "get",
        "--devices": "devices",
        "--farm": "farm.yaml",
        "--out": "gfxbudget-out",
    }
    assert not (job.folder / "ran").exists()
    flags = flags_of_bisect(job, scenes, scene="small")
    assert flags["--scene"] == "small" and "--pass" not in flags
    assert flags_of_bisect(job, [regression("from 0", 1, level=0), *scenes])["--scene"] == "from 0"


@pytest.mark.parametrize("text", [None, "", "{}", '{"results": ['])
def test_a_file_that_is_no_result_is_not_taken_for_a_night_without_regressions(job, text):
    if text is not None:
        (job.folder / "night.json").write_text(text)
    assert "must name a result.json" in job.run(2, **BISECT).err
