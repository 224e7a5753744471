"""Two profiles whose names differ only in spelling are two devices, except to a history."""

import pytest

from rig.history import History, steady, with_overdraw
from rig.phone import Phone
from rig.reports import Input, check, write_comparison
from rig.reports import steady as held

REFUSAL = "'R15' and 'r15' would be one in a history"


@pytest.fixture
def studio(open_studio):
    studio = open_studio("adb")
    studio.profile("R15")
    studio.phone = Phone()
    studio.farm.add(studio.phone)
    return studio


def test_both_are_run_and_judged(studio):
    studio.run()
    assert studio.verdicts == {("R15", "forest"): "pass", ("r15", "forest"): "pass"}


def test_a_run_with_a_history_refuses_them_before_it_captures(studio):
    history = studio.folder / "history.db"
    assert REFUSAL in studio.run("--history", history, "--record", expect=2).err
    assert not studio.phone.launches and not history.exists()


def test_so_does_a_check(tmp_path):
    inputs = [Input(device, "forest", held(with_overdraw(1.5))) for device in ("R15", "r15")]
    check(tmp_path, inputs, expect=0)
    assert REFUSAL in check(tmp_path, None, "--history", "h.db", "--record", expect=2).err
    assert not (tmp_path / "h.db").exists()


@pytest.mark.parametrize("device, code", [("r15", 0), ("R15", 1)])
def test_in_a_comparison_an_accept_entry_names_one_of_them(tmp_path, device, code):
    sides = (Input("r15", "forest", held(with_overdraw(value))) for value in (1.9, 1.5))
    write_comparison(tmp_path / "run", *sides)
    check(tmp_path, None, expect=code, accept=[{"device": device, "up_to": "+30%"}])


@pytest.mark.parametrize("device, code", [("phone", 0), ("PHONE", 0), ("other", 1)])
def test_in_a_history_an_accept_entry_may_have_either_spelling(tmp_path, device, code):
    history = History(tmp_path, "PHONE")
    history.seed(steady(2, 20) + steady(2.5, 5))
    history.budget["accept"] = [{"device": device, "up_to": "+30%"}]
    history.check(2.5, expect=code)
    assert len(history.alarms("--budget", history.budget_file)) == code
