"""What `run` does on the host. The games are simulated, but for vkcube and glmark2."""

import json
import shutil
import struct

import pytest

from rig import needs, tracer
from rig.host import write_game
from rig.product import gfxbudget

COUNTING = "for number in range(1, 1000): present(number)"


def test_the_measured_frames_follow_the_skipped_ones(host):
    write_game(host.build, COUNTING)
    host.run()
    assert host.result["metrics"]["draw_calls"] == (3 + 4 + 5) / 3


def test_frames_are_counted_from_the_ready_text_even_if_it_comes_in_pieces(host):
    script = f"print('lo', end='')\npresent(900)\npresent(900)\nprint('aded')\n{COUNTING}"
    write_game(host.build, script)
    host.scene["ready"] = "loaded"
    host.run()
    assert host.result["metrics"]["draw_calls"] == 4


def test_a_launchers_frames_are_not_the_games(host):
    write_game(
        host.build, f"for _ in range(4): present(900)\nlink.close()\nlink = None\n{COUNTING}"
    )
    host.run()
    assert host.result["metrics"]["draw_calls"] == 4


def test_the_game_gets_its_arguments_folder_and_variables_as_written(host):
    told = "[sys.argv[1:], os.getcwd(), dict(os.environ), os.listdir(os.environ['HOME'])]"
    write_game(host.build, f"print(json.dumps({told}))\nplay()")
    words = ["$(touch ran)", "a b; c", "", "*"]
    host.launch |= {
        "run": ["./game", *words],
        "env": {"QUALITY": "$low", "LD_PRELOAD": "libm.so.6"},
    }
    host.scene["target_fps"] = 50
    host.env |= {"QUALITY": "high", "DISPLAY": ":9999", "WAYLAND_DISPLAY": "wayland-0"}
    host.run()
    arguments, folder, variables, home = json.loads(host.file("log").read_text())
    assert (arguments, folder, home) == (words, str(host.build), [])
    assert variables["QUALITY"] == "$low" and variables["LD_PRELOAD"].startswith("libm.so.6:/")
    assert variables["DISPLAY"] != ":9999" and "WAYLAND_DISPLAY" not in variables
    assert variables["GFXBUDGET_TRACER_FRAME_NS"] == "20000000"

    host.launch["clock"] = "real"
    host.run()
    assert "GFXBUDGET_TRACER_FRAME_NS" not in json.loads(host.file("log").read_text())[2]


def test_the_display_has_no_port_and_turns_away_a_program_without_the_cookie(host):
    script = f"""\
stranger = dict(PATH=os.environ["PATH"], DISPLAY=os.environ["DISPLAY"])
subprocess.run([{needs.program("glmark2-es2")!r}, "-b", "clear:nframes=1"], env=stranger)
port = 6000 + int(os.environ["DISPLAY"][1:])
print("connecting gives", os.strerror(socket.socket().connect_ex(("127.0.0.1", port))))
play()
"""
    write_game(host.build, script)
    host.run()
    log = host.file("log").read_text()
    assert "Authorization required" in log and "connecting gives Connection refused" in log


@pytest.mark.parametrize("driver", tracer.DRIVERS)
@pytest.mark.parametrize(
    ("command", "primitives"),
    [("vkcube --width 320 --height 240", 12), ("glmark2-es2 -s 320x240 -b shadow", 14346)],
)
def test_real_programs_on_both_drivers(host, driver, command, primitives):
    needs.program(command.split()[0])
    host.launch["run"] = command.split()
    if driver == "conda":
        host.env["GFXBUDGET_MESA"] = tracer.conda_mesa()
    printed = host.run().out
    assert host.result["metrics"]["primitives_per_frame"] == primitives
    assert ("Mesa 26" in host.result["counted_by"]) == (driver == "conda")
    assert "flat" not in printed
    assert struct.unpack(">II", host.file("screenshot").read_bytes()[16:24]) == (320, 240)


def test_another_real_driver_is_refused(host):
    host.launch["run"] = [needs.program("glmark2-es2"), "-s", "64x64", "-b", "shadow"]
    host.launch["env"] = {"GALLIUM_DRIVER": "softpipe"}
    assert "ran on 'softpipe" in host.run(expect=3).out


def compare(host, before: str, after: str, expect: int) -> int:
    """Gives the number of pairs that were captured."""
    write_game(host.build, after)
    baseline = write_game(host.folder / "baseline", before)
    host.run("--baseline-build", baseline, expect=expect)
    again = gfxbudget("check", host.out, "--budget", host.budget_file, "--json", "-", expect=expect)
    assert again.json["results"][0]["checks"] == host.result["checks"]
    assert sum(r["build"] == "baseline" for r in host.records) == len(host.records) / 2
    return len(host.records) // 2


@pytest.mark.parametrize(("draws", "expect"), [(50, 0), (53, 1)])
def test_repeats_that_agree_need_two_pairs(host, draws, expect):
    assert compare(host, "play(50)", f"play({draws})", expect) == 2


def test_repeats_that_differ_get_more_pairs(host):
    tally = str(host.folder / "tally")
    noisy = f"open({tally!r}, 'a').write('x')\nplay([78, 84][os.path.getsize({tally!r}) % 2])"
    assert 2 < compare(host, "play(70)", noisy, expect=1) <= 6


def test_a_resume_makes_only_what_is_missing_and_only_of_the_same_build(host):
    broken = host.folder / "broken"
    broken.touch()
    write_game(host.build, f"assert not (sys.argv[1:] and os.path.exists({str(broken)!r}))\nplay()")
    host.budget["scenes"]["cave"] = {"host": host.launch | {"run": ["./game", "cave"]}}
    host.out = host.build / "run"
    host.run(expect=3)
    broken.unlink()
    host.run("--resume")
    assert [r["scene"] for r in host.records] == ["forest", "cave", "cave"]

    (host.build / "levels").mkdir()
    (host.build / "levels/cave").write_text("new")
    assert "cannot resume" in host.run("--resume", expect=2).err


def test_shards_merge_although_their_builds_lie_in_different_places(host):
    write_game(host.build)
    host.budget["scenes"]["cave"] = {"host": host.launch}
    for shard in (1, 2):
        host.build = shutil.copytree(host.build, host.folder / f"build-{shard}")
        host.out = host.folder / f"shards/{shard}"
        host.run("--shard", f"{shard}/2")
        assert len(host.records) == 1
    check = "check", "--budget", host.budget_file
    assert "2 scenes" in gfxbudget(*check, host.folder / "shards", expect=0).out
    assert "shard 1/2 is missing" in gfxbudget(*check, host.out, expect=3).out


def test_the_history_and_diff_name_the_pass(host):
    write_game(host.build, "play(50)")
    history = "--history", host.folder / "history.db", "--branch", "main"
    for day in range(1, 9):
        night = "--record", "--date", f"2026-01-0{day}", "--commit", f"c{day}"
        host.run(*history, *night)
    before, host.out = host.out, host.folder / "after"
    write_game(host.build, "play(60)")
    blame = "the 640x360 color+depth pass grows by 10 draws"
    assert blame in host.run(*history, "--date", "2026-01-09", expect=1).out
    assert blame in gfxbudget("diff", before, host.out).out


def test_one_run_spans_the_host_and_a_phone(host, bench):
    bench.plug()
    bench.budget["scenes"]["forest"]["host"] = host.launch
    bench.budget["scenes"]["menu"] = {"launch": {"scenario": 1}, "warmup": 0, "duration": 0.3}
    builds = "--build", write_game(host.build), "--baseline-build", host.build
    printed = bench.run("--devices", "host", *builds).out
    assert set(bench.verdicts) == {("host", "forest"), ("r15", "forest"), ("r15", "menu")}
    assert sorted(r["device"] for r in bench.records) == ["host"] * 4 + ["r15"] * 2
    assert "not planned on host" in printed and "'menu'" in printed


def test_a_dry_run_counts_no_phone_minutes(host):
    plan = host.run("--baseline-build", host.build, "--dry-run", "--json", "-")
    assert (plan.json["captures"], plan.json["phone_minutes"]) == (12, 0)
    assert plan.json["fewest_captures"] == 4 and "4 captures may be enough" in plan.err
    assert "6 x (2 skipped + 3 frames) x 2 builds  forest" in plan.err


def test_doctor_finds_the_host_ready(host):
    found = gfxbudget("doctor", "--devices", "host", "--json", "-", env=host.env, expect=0)
    assert found.json["ready"] and "a display of 1280x720 starts" in found.err
