"""ci/github-comment, the action's step that keeps one comment up to date, against a mock."""

import contextlib
import json
from pathlib import Path

import pytest

from rig import ci, needs
from rig.farms.proxy import Reply
from rig.github import BOT, LONGEST_COMMENT, TOKEN, GitHub
from rig.product import ROOT
from rig.reports import HOSTILE

PERSON = {"login": "someone", "type": "User"}


class PullRequest(GitHub):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        (folder / "event.json").write_text(json.dumps({"pull_request": {"number": 7}}))

    def comment(self, summary: str | None, **variables: object) -> str:
        """Returns the log, which never holds the token. The step never fails."""
        needs.program("curl"), needs.program("jq")
        (self.folder / "summary.md").write_text(summary or "")
        env = {
            "GITHUB_API_URL": self.url,
            "GITHUB_SERVER_URL": "https://git.example.com",
            "GITHUB_REPOSITORY": "studio/sky",
            "GITHUB_RUN_ID": 12,
            "GITHUB_EVENT_PATH": "event.json",
            "GFXBUDGET_TOKEN": TOKEN,
            "GFXBUDGET_SUMMARY": "summary.md" if summary else "",
        }
        log = ci.shell(ROOT / "ci/github-comment", cwd=self.folder, env=env | variables).text
        assert TOKEN not in log
        return log

    @property
    def texts(self) -> list[str]:
        """Without the line that marks a comment."""
        return [comment["body"].split("-->\n", 1)[-1] for comment in self.comments]


@pytest.fixture
def pull(tmp_path):
    with contextlib.closing(PullRequest(tmp_path)) as server:
        yield server


@pytest.mark.parametrize(("author", "earlier"), [(BOT, 0), (BOT, 250), (PERSON, 100)])
def test_one_comment_is_kept_up_to_date_on_any_page(pull, author, earlier):
    pull.user = author
    for _ in range(earlier):
        pull.add("Thanks", author)
    assert pull.comment("## FAIL\n") == ""
    pull.add("Fixed now", PERSON)
    assert pull.comment(f"## PASS {HOSTILE} 森 \\n $(id)\n") == ""
    assert pull.texts == ["Thanks"] * earlier + [f"## PASS {HOSTILE} 森 \\n $(id)\n", "Fixed now"]


@pytest.mark.parametrize("author", [BOT, PERSON])
def test_other_jobs_comments_and_peoples_copies_are_left_alone(pull, author):
    pull.user = author
    pull.comment("copied", GFXBUDGET_COMMENT_KEY="phones")
    pull.comments[0]["user"] = {"login": "another", "type": "User"}
    for text, key in (("host 1", "host -->"), ("phones", "phones"), ("host 2", "host -->")):
        pull.comment(text, GFXBUDGET_COMMENT_KEY=key)
    assert pull.texts == ["copied", "host 2", "phones"]


def test_a_step_that_could_not_run_replaces_an_earlier_pass(pull):
    pull.comment("## PASS\n")
    pull.comment(None)
    (text,) = pull.texts
    assert "ERROR" in text and "(https://git.example.com/studio/sky/actions/runs/12)" in text


def test_a_long_summary_is_cut_at_the_end_of_a_line(pull):
    line = "| ✓ 森林 | passes |"
    assert pull.comment("## FAIL\n" + f"{line}\n" * 20000) == ""
    assert LONGEST_COMMENT - 100 < len(pull.comments[0]["body"]) <= LONGEST_COMMENT
    assert set(pull.texts[0].splitlines()) == {"## FAIL", line, "", "The rest is in report.html."}


def test_a_fork_that_may_not_write_gets_a_warning(pull):
    pull.may_write = False
    (line,) = pull.comment("## PASS\n").splitlines()
    assert line.startswith("::warning ") and "403 (Resource not accessible" in line
    assert "pull-requests: write" in line and "fork" in line


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (None, "no answer from http://127.0.0.1"),
        (Reply(502, b"<html>"), "answered 502"),
        (Reply(200, b"<html>"), "no list of comments"),
        (Reply(200, b"{}"), "no list of comments"),
        (Reply(307, headers={"Location": "/elsewhere"}), "answered 307"),
        (Reply(500, rb'{"message": "a\n::error::b%0A"}'), "(a ::error::b%250A)"),
    ],
)
def test_no_second_comment_is_risked_when_the_list_cannot_be_read(pull, reply, said):
    pull.answer = lambda request: pull.requests.append(request) or reply
    warning = pull.comment("## PASS\n").split("::warning ")[1].splitlines()[0]
    assert said in warning
    assert {request.name for request in pull.requests} <= {
        "GET /user",
        "GET /repos/studio/sky/issues/7/comments",
    }


def test_nothing_is_sent_without_a_pull_request_or_a_token(pull):
    assert "'token' is empty" in pull.comment("## PASS\n", GFXBUDGET_TOKEN="")
    (pull.folder / "event.json").write_text('{"ref": "refs/heads/main"}')
    assert pull.comment("## PASS\n") == ""
    assert not pull.requests


def test_the_token_is_on_no_command_line(pull):
    env = ci.note_arguments_of("curl", pull.folder / "bin", needs.program("curl"))
    pull.comment("## PASS\n", **env)
    arguments = (pull.folder / "bin/arguments").read_text()
    assert "POST" in arguments and TOKEN not in arguments and pull.texts == ["## PASS\n"]
