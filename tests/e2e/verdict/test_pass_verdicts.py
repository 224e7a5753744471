"""Budgets and comparisons on the host. The records are generated."""

import pytest
import yaml

from rig import passes, streamline
from rig.passes import COLOR, SHADOW_MAP, frame, render_pass
from rig.product import gfxbudget
from rig.reports import write_host_records
from rig.workload import Workload

HOST = {"host": {"run": ["./game"]}}
MAIN = render_pass(label="main", draws=100)
NEAR = render_pass(512, 512, [SHADOW_MAP], label="shadow near", draws=60)
FAR = render_pass(512, 512, [SHADOW_MAP], label="shadow far", draws=20)
DRAWS = {"draw_calls": "watch"}
OLD_DRIVER = {"driver": "llvmpipe Mesa 22.3.6"}


def record(*drawn: dict, **header) -> str:
    return passes.text([frame(*drawn)] * 2, **header)


def judge(folder, expect: int, *flags, **keys) -> dict:
    (folder / "budget.yaml").write_text(
        yaml.safe_dump({"title": "Skyforge"} | keys, sort_keys=False)
    )
    arguments = *(flags or ["run"]), "--budget", "budget.yaml", "--json", "-"
    return gfxbudget("check", *arguments, cwd=folder, expect=expect).json


def checks(result: dict, kind: str = "budget") -> dict:
    """Of the only scene, by pass and metric."""
    (scene,) = result["results"]
    return {(c.get("pass"), c["metric"]): c for c in scene["checks"] if c["kind"] == kind}


def limit_passes(folder, expect: int, limits: dict, **keys) -> dict:
    write_host_records(folder / "run", candidate=[record(NEAR, FAR, MAIN)] * 2)
    return checks(judge(folder, expect, scenes={"forest": HOST | {"passes": limits}}, **keys))


def verdicts(found: dict) -> dict:
    return {name: check["verdict"] for (name, _), check in found.items()}


def test_a_glob_limits_each_pass_that_it_matches(tmp_path):
    found = limit_passes(tmp_path, 1, {"shadow*": {"draw_calls": 59}, "main": {"draw_calls": 100}})
    assert verdicts(found) == {"shadow near": "fail", "shadow far": "pass", "main": "pass"}
    message = found["shadow near", "draw_calls"]["message"]
    assert message.startswith("draw_calls in the pass 'shadow near' is 60: 1 (1.7%) over")


@pytest.mark.parametrize(
    ("own", "verdict"),
    [({"draw_calls": 60}, {"shadow near": "pass"}), ({"draw_calls": "off"}, {}), ("off", {})],
)
def test_a_name_wins_over_a_glob_wherever_it_stands(tmp_path, own, verdict):
    found = limit_passes(tmp_path, 0, {"shadow near": own, "shadow*": {"draw_calls": 20}})
    assert verdicts(found) == {"shadow far": "pass"} | verdict


@pytest.mark.parametrize(("name", "hint"), [("mian", " (did you mean 'main'?)"), ("bloom*", "")])
def test_a_budget_on_a_pass_that_no_frame_has_is_an_error(tmp_path, name, hint):
    found = limit_passes(tmp_path, 3, {name: {"draw_calls": 5}}, budgets=DRAWS)
    listed = "the passes are 'shadow near', 'shadow far', 'main' (budget.yaml:"
    assert f"no frame has such a pass{hint}; {listed}" in found[name, "draw_calls"]["message"]


@pytest.mark.parametrize(("budgets", "expect"), [(DRAWS, 0), ({}, 3)])
def test_an_optional_pass_may_be_absent_if_something_else_is_checked(tmp_path, budgets, expect):
    limits = {"bloom": {"draw_calls": {"max": 5, "optional": True}}}
    assert verdicts(limit_passes(tmp_path, expect, limits, budgets=budgets))["bloom"] == "skipped"


def test_what_the_host_cannot_count_is_skipped_with_a_reason(tmp_path):
    limits = {"main": {"cull_rate": "50%", "draw_calls": 100}}
    found = limit_passes(tmp_path, 0, limits, budgets={"bandwidth": "1 GB/s"})
    bandwidth, culling = found[None, "bandwidth"], found["main", "cull_rate"]
    assert bandwidth["verdict"] == culling["verdict"] == "skipped"
    assert bandwidth["message"].endswith("substitute is attachment_bytes_per_frame (a model)")
    assert "Vulkan" in culling["message"]


def test_a_phone_skips_budgets_of_passes(tmp_path):
    streamline.write_workload(tmp_path / "forest.csv", Workload())
    keys = {"budgets": {"overdraw": "watch"}, "passes": {"main": {"overdraw": 0}}}
    found = checks(judge(tmp_path, 0, "forest.csv", "--device", "oppo-r15", **keys))
    assert verdicts(found) == {None: "pass", "main": "skipped"}


def test_a_scene_without_host_is_not_planned_and_one_with_it_is_missed(tmp_path):
    write_host_records(tmp_path / "run", candidate=[record(MAIN)] * 2)
    scenes = {"forest": HOST, "menu": {"launch": {"scenario": 1}}}
    result = judge(tmp_path, 0, budgets=DRAWS, scenes=scenes)
    assert [scene["scene"] for scene in result["results"]] == ["forest"]
    assert result["notes"] == ["not planned on host, for lack of 'host.run' in budget.yaml: 'menu'"]
    gfxbudget("check", "run", "--budget", "budget.yaml", "--out", "out", cwd=tmp_path, expect=0)
    for name in ("report.html", "summary.md"):
        assert "not planned on host" in (tmp_path / "out" / name).read_text()

    result = judge(tmp_path, 3, budgets=DRAWS, scenes=scenes | {"menu": {"host": {"run": ["m"]}}})
    assert "no capture covers the scene 'menu'" in str(result)


def test_a_pass_that_a_repeat_lacks_counts_zero_there(tmp_path):
    write_host_records(tmp_path / "run", candidate=[record(MAIN), record(NEAR, MAIN)])
    found = checks(judge(tmp_path, 0, passes={"shadow near": {"draw_calls": 30}}))
    check = found["shadow near", "draw_calls"]
    assert (check["value"], check["spread"]) == (30, 2)


# Comparing two builds


def compare(folder, expect: int, before: list[int], after: list[int], **keys) -> dict:
    """The comparison of draw_calls, given its value in each repeat."""
    builds = {"baseline": before, "candidate": after}
    records = {name: [record(MAIN | {"draws": n}) for n in each] for name, each in builds.items()}
    write_host_records(folder / "run", **records)
    return checks(judge(folder, expect, budgets=DRAWS, **keys), "comparison")[None, "draw_calls"]


@pytest.mark.parametrize(
    ("after", "tolerated", "expect", "words"),
    [
        (1000, "5%", 0, "no change (exact: each build's 2 repeats agree)"),
        (1050, "5%", 0, "+5.0% (exact: each build's 2 repeats agree), within the 5% that is"),
        (1051, "5%", 1, "+5.1% (exact: each build's 2 repeats agree), a regression"),
        (1002, "0.1%", 1, "draw_calls is 1002 against 1000 for the baseline build: +0.2%"),
        (900, "5%", 0, "an improvement"),
    ],
)
def test_repeats_that_agree_give_an_exact_answer(tmp_path, after, tolerated, expect, words):
    check = compare(
        tmp_path, expect, [1000] * 2, [after] * 2, regressions={"min_change": tolerated}
    )
    assert words in check["message"]
    assert check["baseline"] == {"level": 1000, "low": after, "high": after, "runs": 2}


@pytest.mark.parametrize(("after", "verdict"), [(700, "pass"), (699, "warn")])
def test_a_scene_that_lost_much_of_its_work_warns(tmp_path, after, verdict):
    check = compare(tmp_path, 0, [1000] * 2, [after] * 2)
    assert check["verdict"] == verdict
    assert ("check that the scene still draws" in check["message"]) == (verdict == "warn")


def test_repeats_that_disagree_give_an_interval_and_leave_the_answer_open(tmp_path):
    check = compare(tmp_path, 3, [980, 1020], [1080, 1120])
    margin = 2.9200 * 800**0.5  # Student's t for 90% at 2 degrees of freedom, from a table
    assert check["baseline"]["high"] == pytest.approx(1100 + margin, abs=0.01)
    assert check["verdict"] == "error" and "not clear after 2 of 6 pairs" in check["message"]


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([980, 1020, 1000, 1000], [1080, 1120, 1100, 1100], "fail"),
        ([980, 1020, 1000, 1000, 1000], [1080, 1120, 900, 900, 900], "pass"),
        ([900, 1100] * 3, [1000, 1200] * 3, "warn"),
    ],
)
def test_further_pairs_are_judged_and_six_are_the_last(tmp_path, before, after, verdict):
    check = compare(tmp_path, int(verdict == "fail"), before, after)
    assert (check["verdict"], check["baseline"]["runs"]) == (verdict, len(before))
    assert "suspect" not in check


@pytest.mark.parametrize("header", [OLD_DRIVER, {"fragments": "occlusion"}])
@pytest.mark.parametrize("odd", [("baseline", 0), ("baseline", 1), ("candidate", 1)])
def test_nothing_is_compared_across_drivers_or_methods(tmp_path, header, odd):
    builds = {"baseline": [record(MAIN)] * 2, "candidate": [record(MAIN, NEAR)] * 2}
    builds[odd[0]][odd[1]] = record(MAIN, **header)
    write_host_records(tmp_path / "run", **builds)
    (scene,) = judge(tmp_path, 3, budgets=DRAWS)["results"]
    assert "cannot be compared with those counted by" in scene["checks"][-1]["message"]
    assert "compared_with" not in scene


def test_diff_refuses_two_drivers(tmp_path):
    old = passes.write(tmp_path / "old.passes", [frame(MAIN)], **OLD_DRIVER)
    new = passes.write(tmp_path / "new.passes", [frame(MAIN, NEAR)])
    text = gfxbudget("diff", old, new, "--device", "host", expect=3).text
    assert "22.3.6" in text and "26.2.3" in text and "draw_calls" not in text


def test_a_pass_is_compared_with_its_partner_and_not_its_namesake(tmp_path):
    blur = render_pass(320, 180, [COLOR], draws=50, shaders="b" * 16)
    glow = blur | {"draws": 1, "shaders": "a" * 16}
    builds = {"baseline": [record(blur)] * 2, "candidate": [record(glow, blur)] * 2}
    write_host_records(tmp_path / "run", **builds)
    found = checks(judge(tmp_path, 1, passes={"*": DRAWS}), "comparison")
    assert verdicts(found) == {"320x180 color": "fail", "320x180 color #2": "pass"}
    assert "in a new pass" in found["320x180 color", "draw_calls"]["message"]


def test_an_accept_entry_is_for_a_pass_or_for_the_scene(tmp_path):
    odd = NEAR | {"label": "shadow: {near}, #1"}
    after = record(odd | {"draws": 120}, MAIN)
    write_host_records(tmp_path / "run", baseline=[record(odd, MAIN)] * 2, candidate=[after] * 2)

    def compared(expect: int, *accept: dict) -> dict:
        keys = {"budgets": DRAWS, "passes": {"shadow*": dict(DRAWS)}, "accept": list(accept)}
        return checks(judge(tmp_path, expect, **keys), "comparison")

    whole, one = (yaml.safe_load(check["accept"])[0] for check in compared(1).values())
    assert one["pass"] == odd["label"] and "pass" not in whole
    assert verdicts(compared(1, whole)) == {None: "pass", odd["label"]: "fail"}
    assert verdicts(compared(1, one | {"up_to": 999})) == {None: "fail", odd["label"]: "pass"}
    compared(0, whole, one)
    compared(0, whole, {"pass": "shadow*", "up_to": "+100%"})
    compared(1, whole, {"pass": "shadow*", "up_to": "+99%"})
    compared(1, whole, one | {"pass": "main"})
