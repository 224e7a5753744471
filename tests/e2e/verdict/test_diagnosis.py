"""The diagnosis and `diff`, on the real Galaxy S10 export and on generated captures."""

import xml.etree.ElementTree as ElementTree

import pytest

from rig import perfetto, streamline
from rig.measuring import metrics, profile, scenes
from rig.needs import shared
from rig.product import gfxbudget
from rig.workload import ADRENO, Workload

STALLED = Workload(traffic=10e9, read_stalls=0.3, slow_reads=0.4)
GEOMETRY = {"fragment_queue": 0.3, "non_fragment_queue": 0.98, "primitives": 40e6}


def diagnosis(folder, work: Workload) -> dict:
    capture = perfetto.write(folder / "forest.pftrace", work, 0.2)
    device = profile(folder, work.gpu, cores=work.cores, mhz=work.mhz)
    return scenes(capture, device)[0]["diagnosis"]


def test_the_real_galaxy_s10_is_part_compute_and_part_geometry_in_every_report(tmp_path):
    budget = tmp_path / "budget.yaml"
    budget.write_text("title: Real\nbudgets: {overdraw: 2}\n")
    capture = shared("data/captures/mali-g76-galaxy-s10.csv")
    flags = ("--budget", budget, "--device", "galaxy-s10", "--out", tmp_path, "--json", "-")
    outcome = gfxbudget("check", capture, *flags, expect=1)
    found = outcome.json["results"][0]["diagnosis"]
    assert found["bound"] == "vertex" and found["compute"] == "some"
    assert [fix["title"] for fix in found["fixes"][:2]] == [
        "Lower overdraw",
        "Do less compute work",
    ]
    assert len(found["fixes"]) == 3
    failure = ElementTree.parse(tmp_path / "junit.xml").find(".//failure").text
    for text in (str(found), outcome.err, failure):
        assert "vertex" in text and "LOD" in text and "Cull on the CPU" in text
    for text in (outcome.err, failure):
        assert "compute- and vertex-bound" in " ".join(text.split())
        assert "Use fewer and smaller transparent layers" in text.split("Do less compute work")[0]


def test_the_real_compute_export_gets_no_advice_on_geometry():
    capture = shared("data/captures/mali-g76-galaxy-s10-compute.csv")
    found = scenes(capture, "galaxy-s10")[0]["diagnosis"]
    assert (found["bound"], found["compute"]) == ("vertex", "most")
    titles = [fix["title"] for fix in found["fixes"]]
    assert titles[:2] == ["Do less compute work", "Branch alike in compute shaders"]
    assert not any(word in str(found["fixes"]) for word in ("triangle", "LOD", "Cull"))
    # The queue's cycles less the tiler's in the three rows without a primitive, over all cycles.
    compute = (7019975 - 1513) + (6968324 - 1858) + (7020142 - 1518)
    assert metrics(capture, "galaxy-s10")["inferred_compute_utilization"] == pytest.approx(
        100 * compute / (7019972 + 6952784 + 6968320 + 7020142)
    )


@pytest.mark.parametrize("write", [perfetto.write, streamline.write_workload])
@pytest.mark.parametrize(
    ("tenths", "compute", "fixes"),
    [
        (0, None, "LOD"),
        (2, None, "LOD"),
        (3, "some", "LOD compute"),
        (6, "some", "compute LOD"),
        (8, "most", "compute"),
    ],
)
def test_compute_is_weighed_by_its_share_of_the_time(tmp_path, write, tenths, compute, fixes):
    """Every case draws 40 million primitives a second, so the means cannot tell them apart."""
    drawing = Workload(**GEOMETRY).but(primitives=40e6 / (1 - tenths / 10))
    computing = drawing.but(primitives=0, fragments=0, pixels=0, fragment_queue=0, tiler=0)
    frame = [(computing, tenths * 0.002), (drawing, (10 - tenths) * 0.002)]
    capture, device = write(tmp_path / "capture", frame * 10, period=0.002), profile(tmp_path)
    found = scenes(capture, device)[0]["diagnosis"]
    assert (found["bound"], found.get("compute")) == ("vertex", compute)
    words = [w for fix in found["fixes"] for w in ("compute", "LOD") if w in fix["title"]]
    assert list(dict.fromkeys(words)) == fixes.split()
    inferred = metrics(capture, device)["inferred_compute_utilization"]
    assert inferred == pytest.approx(98 * tenths / 10, abs=1)


def test_few_but_costly_primitives_are_not_taken_for_compute(tmp_path):
    work = Workload(**GEOMETRY).but(primitives=1e5, tiler=0.95)
    assert "compute" not in diagnosis(tmp_path, work)


@pytest.mark.parametrize(
    ("work", "bound", "first_fix"),
    [
        (Workload(), "fragment", "overdraw"),
        (Workload(late_zs_tested=0.8), "fragment", "draw order"),
        (Workload(arithmetic=0.99), "fragment", "arithmetic"),
        (Workload(varying=0.6, varying_32bit=1, fragments=400e6), "fragment", "16-bit"),
        (Workload(texture_cycles_per_sample=4, fragments=400e6), "fragment", "filtering"),
        (Workload(pixels=900e6, fragments=950e6), "fragment", "resolution"),
        (Workload(**GEOMETRY), "vertex", "LOD"),
        (Workload(**GEOMETRY, frustum_culled=0.5), "vertex", "Cull"),
        (Workload(**GEOMETRY, vertices_per_primitive=3), "vertex", "index reuse"),
        (STALLED.but(compressed_textures=0), "bandwidth", "ASTC"),
        (STALLED.but(mipmapped_textures=0), "bandwidth", "mipmaps"),
        (STALLED.but(write_share=0.7), "bandwidth", "render targets"),
        (
            STALLED.but(write_share=0.7, texture_share=0.1, compressed_textures=0),
            "bandwidth",
            "render targets",
        ),
        (Workload(**GEOMETRY).but(primitives=1e4, frustum_culled=0.5), "vertex", "compute"),
        (ADRENO.but(cycles=570e6), "fragment", "resolution"),
        (ADRENO.but(cycles=570e6, **GEOMETRY), "vertex", "LOD"),
        (ADRENO.but(cycles=570e6, read_stalls=0.3, anisotropic_textures=0.6), "bandwidth", "aniso"),
    ],
)
def test_a_stated_fault_gets_its_bound_and_its_fix_first(tmp_path, work, bound, first_fix):
    found = diagnosis(tmp_path, work)
    assert found["bound"] == bound
    assert first_fix in found["fixes"][0]["title"]


def test_a_stalled_bus_comes_before_the_busy_queue_and_shows_its_evidence(tmp_path):
    found = diagnosis(tmp_path, STALLED)
    assert found["bound"] == "bandwidth"
    assert "read_stall_rate" in str(found["evidence"]) and "slow_read_rate" in str(
        found["evidence"]
    )


def test_texture_advice_stands_where_the_capture_does_not_tell_their_traffic(tmp_path):
    work = STALLED.but(compressed_textures=0)
    capture = streamline.write_workload(tmp_path / "a.csv", work, 0.2, without=["BEATS_RD_TEX_EXT"])
    assert "ASTC" in scenes(capture, profile(tmp_path))[0]["diagnosis"]["fixes"][0]["title"]


def test_a_light_scene_has_no_bound(tmp_path):
    assert diagnosis(tmp_path, Workload().scaled(0.4))["bound"] == "none"


def diff(folder, old: Workload, new: Workload, expect: int = 0, **options):
    before = streamline.write_workload(folder / "old.csv", old, 0.2)
    after = streamline.write_workload(folder / "new.csv", new, 0.2, **options)
    arguments = ("diff", before, after, "--device", profile(folder), "--json", "-")
    return gfxbudget(*arguments, expect=expect)


def test_diff_ranks_by_cost_and_not_by_percent(tmp_path):
    old = Workload(late_zs_killed=0.001)
    outcome = diff(tmp_path, old, old.but(fragments=603e6 * 1.4, late_zs_killed=0.009))
    changes = {change["metric"]: change for change in outcome.json["changes"]}
    assert next(iter(changes)) == "overdraw"
    assert changes["overdraw"]["old"] == pytest.approx(1.608, rel=1e-4)
    assert changes["overdraw"]["new"] == pytest.approx(1.608 * 1.4, rel=1e-4)
    assert changes["late_zs_kill_rate"]["new"] == pytest.approx(0.9, rel=1e-3)
    assert "bandwidth" not in changes


@pytest.mark.parametrize(
    ("queues", "first"), [((0.99, 0.1), "overdraw"), ((0.1, 0.99), "primitives_per_second")]
)
def test_diff_ranks_work_on_the_busy_queue_first(tmp_path, queues, first):
    old = Workload(primitives=40e6, fragment_queue=queues[0], non_fragment_queue=queues[1])
    outcome = diff(tmp_path, old, old.but(fragments=603e6 * 1.4, primitives=40e6 * 1.4))
    assert outcome.json["changes"][0]["metric"] == first


def test_diff_finds_nothing_between_equal_captures(tmp_path):
    assert diff(tmp_path, Workload(), Workload()).json["changes"] == []


def test_diff_says_what_only_one_side_measured(tmp_path):
    outcome = diff(tmp_path, Workload(), Workload(), without=["FRAG_WARPS"])
    assert "measured only in the old capture" in " ".join(outcome.err.split())


def test_diff_with_an_unusable_side_is_an_error(tmp_path):
    assert "zero" in diff(tmp_path, Workload(), Workload().scaled(0), expect=3).err


def test_diff_with_faulty_counters_is_an_error_but_compares_the_rest(tmp_path):
    outcome = diff(tmp_path, Workload(), Workload(traffic=0, fragments=900e6), expect=3)
    assert "new (new): pixels were drawn with no bus traffic" in outcome.err
    assert outcome.json["changes"][0]["metric"] == "overdraw"


def test_diff_leaves_out_changes_that_round_to_nothing(tmp_path):
    changes = diff(tmp_path, Workload(), Workload(cycles=800.1e6, traffic=3.11e9)).json["changes"]
    assert {"bandwidth", "gpu_load"} & {change["metric"] for change in changes} == {"bandwidth"}


def test_diff_pairs_marked_scenes_by_name(tmp_path):
    light, heavy = Workload(), Workload(traffic=6e9)
    old = perfetto.write(
        tmp_path / "old.pftrace", light, 0.4, scenes={"menu": (0, 0.2), "boss": (0.2, 0.4)}
    )
    new = perfetto.write(
        tmp_path / "new.pftrace",
        [(heavy, 0.2), (light, 0.4)],
        scenes={"boss": (0, 0.2), "menu": (0.2, 0.4), "shop": (0.4, 0.6)},
    )
    outcome = gfxbudget("diff", old, new, "--device", profile(tmp_path), "--json", "-", expect=0)
    first = outcome.json["changes"][0]
    assert (first["scene"], first["metric"]) == ("boss", "bandwidth")
    assert "shop (new) has no counterpart" in outcome.err
