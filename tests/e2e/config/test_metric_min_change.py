"""A metric's own `min_change` reaches every command that tells a change from none."""

from statistics import median

import pytest

from rig.history import History, steady, with_overdraw
from rig.product import gfxbudget
from rig.reports import Input, check, write_comparison
from rig.reports import steady as for_a_second

# Each is tried on a rise of overdraw by 10%.
SETTINGS = pytest.mark.parametrize(
    "regressions, counts",
    [
        ({"min_change": "20%", "metrics": {"overdraw": {"min_change": "4%"}}}, True),
        ({"min_change": "4%", "metrics": {"over*": {"min_change": "20%"}}}, False),
        ({"min_change": "4%", "metrics": {"fps": {"min_change": "20%"}}}, True),
    ],
)


@SETTINGS
def test_in_the_history(tmp_path, regressions, counts):
    history = History(tmp_path)
    history.budget["regressions"] = regressions
    history.seed(steady(2, 20) + [2.2])
    budget = "--budget", history.budget_file
    trend = history.run("trend", *budget, "--out", tmp_path / "trend", "--json", "-").json
    assert len(trend["unconfirmed"]) == counts
    history.seed(steady(2.2, 3))
    history.check(2.2, expect=int(counts))
    assert len(history.alarms(*budget)) == counts


@SETTINGS
def test_in_the_level_that_tune_proposes_from(tmp_path, regressions, counts):
    """A jump that is not yet confirmed is left out of the last 20 runs. A smaller rise is not."""
    history = History(tmp_path)
    history.budget |= {"budgets": {"overdraw": 9}, "regressions": regressions}
    values = [*steady(2, 20), 2.2, 2.2]
    history.seed(values)
    (proposal,) = history.run("tune", "--budget", history.budget_file, "--json", "-").json[
        "proposals"
    ]
    assert proposal["level"] == pytest.approx(median(values[:20] if counts else values[2:]))


@SETTINGS
def test_in_a_comparison(tmp_path, regressions, counts):
    sides = (Input("r15", "forest", for_a_second(with_overdraw(value), 0.5)) for value in (2.2, 2))
    write_comparison(tmp_path / "run", *sides)
    check(tmp_path, None, expect=int(counts), budgets={"overdraw": 3}, regressions=regressions)


@pytest.mark.parametrize(
    "name, least, words",
    [
        ("fps", "100%", "no fall of fps.min"),
        ("overdraw", "100%", None),
        ("bandwidth", "2%", "matches no budget"),
    ],
)
def test_lint_warns_of_one_that_cannot_work(tmp_path, name, least, words):
    history = History(tmp_path)
    history.budget["budgets"]["fps.min"] = 20
    history.budget["regressions"] = {"metrics": {name: {"min_change": least}}}
    (file,) = gfxbudget("lint", history.budget_file, "--json", "-", expect=0).json["files"]
    assert [words in text for text in file["warnings"]] == [True] * bool(words)
