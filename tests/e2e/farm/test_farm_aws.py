"""Runs on a double of AWS Device Farm, which checks each request and runs the test spec."""

import io
import shutil
import subprocess
import time
import zipfile

import pytest

from rig.farms.proxy import Reply
from rig.phone import Phone, write_apk
from rig.product import CHECKED, environment


@pytest.fixture
def studio(open_studio):
    studio = open_studio("aws")
    studio.phone = Phone()
    studio.farm.add(studio.phone)
    yield studio
    studio.farm.assert_all_given_back()
    assert not list(studio.out.glob("*.parts"))


def rezip(change):
    """For alter_artifacts: `change` maps the zip's {name: bytes} to others."""

    def alter(artifacts):
        with zipfile.ZipFile(io.BytesIO(artifacts["CUSTOMER_ARTIFACT"])) as old:
            entries = change({name: old.read(name) for name in old.namelist()})
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as new:
            for name, data in entries.items():
                new.writestr(name, data)
        return artifacts | {"CUSTOMER_ARTIFACT": packed.getvalue()}

    return alter


def test_an_installed_gfxbudget_sends_an_agent_that_needs_nothing_from_the_host(studio):
    prefix = studio.folder / "prefix"
    for name, place in (("gfxbudget", "bin"), ("gfxbudget-agent", "libexec/gfxbudget")):
        (prefix / place).mkdir(parents=True)
        shutil.copy(CHECKED.with_name(name), prefix / place)
    studio.binary = prefix / "bin/gfxbudget"
    del studio.farm.secrets["AWS_SESSION_TOKEN"]
    studio.run()

    (run,) = studio.farm.runs.values()
    assert run.request["executionConfiguration"]["videoCapture"] is False
    zipfile.ZipFile(io.BytesIO(studio.farm.files_of(run.request)[1])).extractall(prefix)
    (prefix / "gfxbudget/loader").chmod(0o755)
    command = ["./loader", "--library-path", "lib", "--list", "./gfxbudget-agent"]
    listing = subprocess.check_output(
        command, cwd=prefix / "gfxbudget", env=environment(), text=True
    )
    found = [line.split("=>")[1].split()[0] for line in listing.splitlines() if "=>" in line]
    assert "lib/libc.so.6" in found
    assert all(path.startswith("lib/") or path == "./loader" for path in found), listing
    assert not any(name in listing for name in ("curl", "sqlite", "libpq"))

    (prefix / "libexec/gfxbudget/gfxbudget-agent").unlink()
    studio.run(expect=3)
    assert "gfxbudget-agent" in studio.junit_errors and studio.farm.times_booked == 1


def test_split_apks_a_pushed_folder_and_gatord_travel_in_the_package(studio):
    studio.phone.has_producer = False
    del studio.phone.properties["graphics.gpu.profiler.support"]
    (studio.folder / "saves/deep").mkdir(parents=True)
    (studio.folder / "saves/deep/slot").write_text("level 9")
    (studio.folder / "gatord").write_bytes(b"\x7fELF stands for Arm's gatord")
    studio.budget["setup"] = [{"push": "saves/", "to": "/sdcard/"}]
    studio.scenes("forest", duration="1 s")
    split = write_apk(studio.folder / "split.apk", split="config.arm64_v8a")
    studio.run("--apk", split, "--gatord", studio.folder / "gatord")
    assert [len(apks) for apks in studio.phone.installs] == [2]
    assert studio.phone.files["/sdcard/saves/deep/slot"] == b"level 9"
    assert list(studio.out.rglob("captured.xml"))


def test_throttling_is_waited_out_even_when_scheduling(studio):
    throttled = Reply(400, b'{"__type": "ThrottlingException", "message": "Rate exceeded"}')
    studio.farm.proxy.on("ScheduleRun", lambda: throttled, times=2)
    studio.run()
    assert studio.farm.times_booked == 1


def test_a_rejected_upload_gives_the_reason_and_schedules_nothing(studio):
    studio.farm.rejects_uploads = True
    studio.run(expect=3)
    assert "APP_UNZIP_FAILED" in studio.junit_errors and not studio.farm.runs


def test_a_failed_upload_keeps_its_signed_address_out_of_the_reports(studio):
    studio.farm.settings["request_timeout"] = "2 s"
    studio.farm.proxy.on("PUT", lambda: "hang up")
    outcome = studio.run(expect=3)
    assert "cannot upload game.apk" in studio.junit_errors and not studio.farm.runs
    assert "Signature" not in studio.junit_errors + outcome.text


def test_a_run_that_queues_for_longer_than_wait_is_stopped(studio):
    studio.farm.queue_moves = False
    studio.farm.settings["wait"] = "0.5 s"
    studio.run(expect=3)
    assert "raise 'wait'" in studio.junit_errors and studio.farm.proxy.seen("StopRun")


def test_a_run_that_cannot_be_watched_is_stopped_and_one_that_cannot_be_stopped_is_named(studio):
    expired = Reply(400, b'{"__type": "ExpiredTokenException", "message": "It has expired"}')
    studio.farm.proxy.on("GetRun", lambda: expired)
    studio.run(expect=3)
    assert "It has expired" in studio.junit_errors
    studio.farm.assert_all_given_back()

    studio.farm.proxy.on("StopRun", lambda: expired)
    outcome = studio.run(expect=3)
    arn = list(studio.farm.runs)[-1]
    assert f"stop the run {arn} in the AWS console" in outcome.text
    studio.farm.StopRun({"arn": arn})


def test_an_upload_that_stalls_is_sent_again(studio):
    stalled = Reply(400, b"<Error><Code>RequestTimeout</Code><Message>Idle</Message></Error>")
    studio.farm.proxy.on("PUT", lambda: stalled, times=1)
    studio.run()


@pytest.mark.parametrize("hosts_know_their_arn", [True, False])
def test_each_device_does_its_own_part_of_the_one_package(studio, hosts_know_their_arn):
    farm = studio.farm
    farm.hosts_know_their_arn = hosts_know_their_arn
    # Only the ARN tells two Android versions of one model apart.
    phones = [studio.phone, Phone(model="PACM00" if hosts_know_their_arn else "Other", sdk=35)]
    farm.add(phones[1])
    for name, (arn, phone) in zip(("r15", "newer"), farm.phones.items(), strict=True):
        match = {"serial": arn} if hosts_know_their_arn else {"model": phone.model}
        studio.profile(name, **match)
    studio.run()
    serials = {result["device"]: result["serial"] for result in studio.result["results"]}
    assert serials == {"r15": phones[0].address, "newer": phones[1].address}
    assert [len(phone.launches) for phone in phones] == [1, 1] and farm.times_booked == 1


def kill_while_queued(studio):
    studio.farm.queue_moves = False
    studio.farm.proxy.on("GetRun", lambda: studio.process.kill(), times=1)
    studio.run(expect=-9)
    studio.farm.queue_moves = True


def test_resume_takes_over_the_run_of_a_killed_job(studio):
    kill_while_queued(studio)
    studio.run("--resume")
    assert studio.farm.times_booked == 1 and len(studio.phone.launches) == 1
    assert not list(studio.out.glob("unsettled*"))


@pytest.mark.parametrize("build", ["", "next"], ids=["same APK", "new APK"])
def test_starting_afresh_stops_the_run_of_a_killed_job_and_uses_nothing_of_it(studio, build):
    kill_while_queued(studio)
    write_apk(studio.apk, build=build)
    time.sleep(1)  # a run folder is dated in whole seconds
    studio.run()
    assert [run.stopped for run in studio.farm.runs.values()] == [True, False]
    assert [launch.build for launch in studio.phone.launches] == [build]


@pytest.mark.parametrize("requests", ["ListRuns", "ListJobs", "ListArtifacts", "GET /artifacts"])
def test_resume_pays_nothing_for_a_run_that_could_not_be_found_or_fetched(studio, requests):
    proxy = studio.farm.proxy
    proxy.on("ScheduleRun", lambda: "lost reply")
    proxy.on(requests, lambda: Reply(403, b'{"message": "Access denied"}'))
    studio.run(expect=3)
    studio.run("--resume", expect=3)
    assert "Access denied" in studio.junit_errors
    proxy.rules.clear()
    studio.run("--resume")
    assert studio.farm.times_booked == 1


def test_sigterm_while_resume_fetches_a_run_keeps_it_for_the_next_resume(studio):
    kill_while_queued(studio)
    studio.farm.proxy.on("GET /artifacts", lambda: studio.terminate() or "silence", times=1)
    studio.run("--resume", expect=3)
    studio.run("--resume")
    assert studio.farm.times_booked == 1


def test_profiles_that_share_a_device_get_time_for_both(studio):
    studio.profile("r15-fixed", more="fixed_performance: true\n")
    studio.scenes("forest", duration="50 min")
    kill_while_queued(studio)
    ((arn, run),) = studio.farm.runs.items()
    studio.farm.StopRun({"arn": arn})
    shutil.rmtree(studio.out)
    assert run.request["executionConfiguration"]["jobTimeoutMinutes"] > 2 * 50


def test_resume_makes_half_a_pair_again_since_the_phone_may_be_another(studio):
    def interrupt():
        if len(studio.phone.launches) == 4:
            studio.terminate()
            return "hang"

    studio.phone.when("perfetto --txt", interrupt)
    compare = ["--baseline-apk", write_apk(studio.folder / "old.apk", build="old"), "--pairs", 2]
    studio.run(*compare, expect=3)
    studio.run(*compare, "--resume")
    builds = [launch.build or "new" for launch in studio.phone.launches]
    assert builds == ["old", "new", "new", "old", "new", "old"]


def flip_a_bit(artifacts):
    data = bytearray(artifacts["CUSTOMER_ARTIFACT"])
    entry = max(zipfile.ZipFile(io.BytesIO(data)).infolist(), key=lambda info: info.file_size)
    data[entry.header_offset + entry.file_size] ^= 1
    return artifacts | {"CUSTOMER_ARTIFACT": bytes(data)}


def point_outside(entries):
    return {
        name.replace("captures/", "../../captures/"): data.replace(
            b'"captures/', b'"../../captures/'
        )
        for name, data in entries.items()
    }


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (flip_a_bit, "zip cannot be used"),
        (lambda old: old | {"CUSTOMER_ARTIFACT": b"PK and no more"}, "zip cannot be used"),
        (rezip(lambda old: {n: d for n, d in old.items() if "manifest" in n}), "it lacks"),
        (rezip(lambda old: {"other.log": b""}), "no run folder"),
        (rezip(point_outside), "zip cannot be used"),
        (lambda old: {"TESTSPEC_OUTPUT": b"no space left"}, "output ends: no space left"),
    ],
    ids=["checksum", "no zip", "no files", "no manifest", "outside", "no artifacts"],
)
def test_bad_artifacts_are_an_error_and_leave_nothing_behind(studio, alter, message):
    studio.farm.alter_artifacts = alter
    studio.run(expect=3)
    assert message in studio.junit_errors
    assert not studio.made and not list(studio.out.glob("aws-*"))
    assert not (studio.folder / "captures").exists()


def test_a_device_that_is_not_available_is_not_asked_for(studio):
    next(iter(studio.farm.devices.values()))["availability"] = "TEMPORARY_NOT_AVAILABLE"
    studio.run(expect=3)
    assert "not available" in studio.junit_errors and not studio.farm.uploads


def test_a_device_in_quarantine_is_not_asked_for(studio):
    studio.budget["quarantine"] = [{"serial": next(iter(studio.farm.devices)), "reason": "Slow"}]
    studio.run(expect=3)
    assert "in quarantine" in studio.junit_errors and not studio.farm.uploads


def test_plans_that_aws_cannot_run_are_refused_at_once(studio):
    studio.scenes("forest", "cave", duration="40 min", repeat=2)
    assert "needs 160 minutes" in studio.run(expect=2).err
    studio.run("--shard", "1/2", "--dry-run")
    studio.apk = None
    assert "needs --apk" in studio.run(expect=2).err
    assert not studio.farm.proxy.requests
