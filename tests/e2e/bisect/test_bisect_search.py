"""`gfxbudget bisect` on the host, with a simulated game whose draws each commit states."""

import json
import os
import shutil
import signal

import pytest

from rig import ci, needs
from rig.browser import PHONE, Document, visit
from rig.host import PRELUDE, Host, wait_until, write_game
from rig.product import CHECKED, gfxbudget
from rig.reports import read_markdown
from rig.repository import FETCH, Repository

CRASH = "os.abort()"
SHADOWS = 'frame["passes"].append(frame["passes"][0] | {"label": "shadows", "draws": 5}); play()'


def build(script: int | str) -> dict[str, str]:
    return {"game": PRELUDE + (f"play({script})" if isinstance(script, int) else script)}


def repository_of(host: Host, *scripts: int | str) -> Repository:
    repository = Repository(host.folder)
    for script in scripts:
        repository.commit(build(script))
    repository.env = host.env
    repository.flags = {"budget": host.budget_file, "devices": "host"}
    repository.flags |= {"scene": "forest", "metric": "draw_calls"}
    return repository


@pytest.mark.parametrize(
    ("draws", "outcome", "words", "candidates"),
    [
        ((10, 20, 10), "same_ends", "do not differ", [1, 2]),
        ((20, 20, 10), "better_end", "is the better one", [1, 2]),
        ((10, 10, CRASH), "broken_end", "The bad commit", [1, 2]),
        (range(10, 19), "spread", "spread over several commits", [*range(1, 9)]),
    ],
)
def test_it_does_not_guess(host, draws, outcome, words, candidates):
    repository = repository_of(host, *draws)
    printed = repository.bisect(expect=3).out
    assert repository.result["outcome"] == outcome and repository.candidates == candidates
    page = Document((repository.out / "bisect.html").read_text()).text
    for text in (printed, page, (repository.out / "bisect.md").read_text()):
        assert words in text and "first bad" not in text
        assert all(f"Change {number}" in text for number in candidates)


def test_missing_builds_around_the_step_leave_candidates_until_they_are_supplied(host):
    repository = repository_of(host, 10, 10, 10, 20, 20, 20)
    missing = "|".join(repository.commits[2:4])
    fetch = f"case $GFXBUDGET_COMMIT in {missing}) echo no such build; exit 22;; esac; {FETCH}"
    outcome = repository.bisect(expect=3, fetch=f": hunter2; {fetch}")
    assert repository.result["outcome"] == "blocked" and repository.candidates == [2, 3, 4]
    assert repository.errors == dict.fromkeys((2, 3), "the fetch command exited with status 22")
    assert "fetch: no such build" in outcome.err and "hunter2" not in outcome.text
    stored = b"".join(path.read_bytes() for path in repository.out.rglob("*") if path.is_file())
    assert b"hunter2" not in stored and b"no such build" not in stored

    assert "Comparing the ends" not in repository.bisect(resume=True).err
    assert repository.first_bad == 3


def test_an_outage_is_not_put_down_to_the_good_commit(host):
    launches = host.folder / "launches"
    counted = f"open({str(launches)!r}, 'a').write('x'); used = os.path.getsize({str(launches)!r})"
    repository = repository_of(host, *(f"{counted}; used > 4 or play({n})" for n in (10, 20)))
    assert "was measured before and now fails" in repository.bisect(expect=3).out
    assert repository.result["outcome"] == "broken_end"


def test_read_only_folders_of_a_build_are_removed(host):
    repository = repository_of(host, 10, 20)
    fetch = 'cd "$GFXBUDGET_BUILD_DIR" && mkdir -p data/maps && chmod -R a-w . && false'
    # Root may write anywhere, unless it gives up that right.
    plain = [needs.program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*plain, CHECKED, *repository.arguments(fetch=fetch)]
    ci.shell(*command, cwd=repository.folder, env=repository.env, expect=3)
    assert repository.result["outcome"] == "broken_end"
    assert not (repository.out / ".gfxbudget-builds").exists()


def test_a_second_step_and_a_merge_each_lead_to_a_further_search(host):
    repository = repository_of(host, 10, 10)
    side = [repository.commit(build(10), parents=[0]), repository.commit(build(20))]
    merge = repository.commit(build(20), parents=[1, side[1]])
    later = repository.commit(build(24))

    def follow(hint: str) -> int:
        _, good, _, bad, *_ = repository.result["message"].split(hint)[1].split()
        repository.bisect(good=good, bad=bad, resume=True)
        return repository.first_bad

    repository.bisect()
    assert (
        repository.first_bad == merge and "3 commits" in (repository.out / "bisect.md").read_text()
    )
    (other,) = repository.result["other_changes"]
    assert (other["before"], other["after"]) == (20, 24)
    assert follow("To search those, use") == later
    assert "draw_calls is" not in repository.bisect(resume=True).err
    assert follow("that it brought in, use") == side[1]


def test_a_good_commit_on_the_merged_side_leads_through_that_side(host):
    repository = repository_of(host, 10, 10, 20)
    repository.commit(build(10), parents=[0])
    repository.commit(build(20), parents=[3, 2])
    repository.bisect(good=repository.commits[1])
    assert repository.first_bad == 2


def test_the_command_that_a_regression_prints_finds_its_commit(host):
    repository = repository_of(host, 10, 20, 20)
    history = "--history", host.folder / "history.db", "--branch", "main"
    write_game(host.build, "play(10)")
    host.run()
    for day in range(1, 6):
        commit = repository.commits[0] if day == 5 else f"night-{day}"
        night = "--record", "--commit", commit, "--date", f"2026-01-0{day}"
        gfxbudget("check", host.out, "--budget", host.budget_file, *history, *night, expect=0)
    write_game(host.build, "play(20)")
    printed = host.run(*history, "--commit", repository.commits[2], expect=1).out
    (command,) = {c["bisect_command"] for c in host.result["checks"] if "bisect_command" in c}
    assert command in printed
    env = host.env | ci.programs_on_path(host.folder / "bin") | {"FETCH": FETCH}
    found = ci.shell("sh", "-c", command, cwd=repository.folder, env=env).out
    assert f"{repository.commits[1][:10]} is the first bad commit" in found


def test_a_pass_is_followed_from_before_it_exists(host):
    host.scene["passes"] = {"sha*": {"draw_calls": "watch"}}
    repository = repository_of(host, 10, 50, SHADOWS)
    repository.bisect(**{"pass": "shadows"})
    result = repository.result
    assert repository.first_bad == 2 and result["pass"] == "shadows"
    assert (result["range"]["before"], result["range"]["after"]) == (0, 5)
    assert (
        "no build has a pass 'shade'" in repository.bisect(3, resume=True, **{"pass": "shade"}).out
    )
    assert "under 'passes'" in repository.bisect(expect=2, **{"pass": "sky"}).err


def test_a_commits_words_stay_text(host):
    host.budget["repo_url"] = "https://git.example.com/studio/skyforge"
    repository = repository_of(host, 10)
    subject = "<script>x</script> *fog* | [a](b) $(touch pwned) " + "w" * 80
    repository.commit(build(20), f"{subject}\n\nA body", author="Zoë `x` & Co")
    repository.git("branch", "$(touch-pwned)")
    outcome = repository.bisect(bad="$(touch-pwned)", json="-")
    assert outcome.json == repository.result and outcome.json["first_bad"]["subject"] == subject
    assert [path.name for path in repository.folder.iterdir()] == [".git"]
    page = Document((repository.out / "bisect.html").read_text())
    for report in (page, read_markdown(repository.out / "bisect.md")):
        assert subject in report.text and "Zoë `x` & Co" in report.text
        links = {link["href"] for link in report.find("a") if "runs/" not in link["href"]}
        assert links == {f"{host.budget['repo_url']}/commit/{id}" for id in repository.commits}
        assert not report.find("script")
    seen = visit(repository.out, "bisect.html", jenkins=False, size=PHONE)
    assert seen.overflow == 0 and not seen.missing


@pytest.mark.parametrize(
    ("stage", "number"),
    [("fetch", signal.SIGTERM), ("capture", signal.SIGTERM), ("fetch", signal.SIGKILL)],
)
def test_a_signal_leaves_nothing_running_and_blames_no_commit(host, stage, number):
    waiting, fixed = host.folder / "waiting", host.folder / "fixed"
    hang = f"[ -e '{fixed}' ] || {{ touch '{waiting}'; sleep 600; }}"
    middle = f"os.system({hang!r}); play(20)" if stage == "capture" else 20
    repository = repository_of(host, 10, middle, 20)
    in_fetch = f"[ $GFXBUDGET_COMMIT != {repository.commits[1]} ] || {hang}; {FETCH}"
    process = repository.start(fetch=in_fetch if stage == "fetch" else FETCH)
    wait_until(waiting.exists)
    process.send_signal(number)
    assert process.wait(60) == (3 if number == signal.SIGTERM else -number)
    host.assert_nothing_is_left()
    if number == signal.SIGTERM:
        assert not (repository.out / ".gfxbudget-builds").exists()
        assert "interrupted" in repository.result["message"] and repository.candidates == [1, 2]

    fixed.touch()
    assert "Comparing the ends" not in repository.bisect(resume=True).err
    assert repository.first_bad == 1 and not repository.errors


def test_a_fetch_that_hangs_or_brings_nothing_is_a_missing_build(host):
    repository = repository_of(host, 10, 20)
    repository.bisect(expect=3, fetch="sleep 600", fetch_timeout=0.1)
    assert "--fetch-timeout" in repository.errors[0]
    repository.bisect(expect=3, fetch="head -c 20000000 /dev/zero")
    assert "put nothing in" in repository.errors[0]


def test_the_folder_is_resumed_only_with_the_same_settings_and_loses_only_its_own_files(host):
    repository = repository_of(host, 10, 10)
    repository.bisect(expect=3)
    runs = sorted((repository.out / "runs").iterdir())
    gfxbudget("check", runs[0], "--budget", host.budget_file, expect=0)

    shutil.rmtree(runs[0] / "captures")
    assert repository.bisect(expect=3, resume=True).err.count("draw_calls is") == 1
    assert "choose another path" in repository.bisect(2, json=repository.out / "search.json").err

    host.launch["frames"] = 4
    assert "cannot resume" in repository.bisect(2, resume=True, budget=host.budget_file).err
    assert not list(repository.out.glob("bisect.*"))
    (repository.out / "runs/mine").write_text("kept")
    repository.bisect(expect=3, fetch="false")
    assert [path.name for path in (repository.out / "runs").iterdir()] == ["mine"]

    for foreign in ({"query": "fog"}, {"settings": "", "tries": [{"commit": "/../../x"}]}):
        (repository.out / "search.json").write_text(json.dumps(foreign))
        assert "search.json' is left alone" in repository.bisect(expect=2).err
        assert json.loads((repository.out / "search.json").read_text()) == foreign


def test_it_needs_a_repository_and_a_metric_that_the_device_has(host):
    host.budget["budgets"]["fps"] = 30
    repository = repository_of(host, 10, 20)
    assert "cannot be measured on 'host'" in repository.bisect(expect=2, metric="fps").err
    shutil.rmtree(repository.folder / ".git")
    repository.env |= {"GIT_CEILING_DIRECTORIES": host.folder}
    assert "not a git repository" in repository.bisect(expect=2).err
