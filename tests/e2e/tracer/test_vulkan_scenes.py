"""The Vulkan layer under tests/rig/vulkan/scenes.c, whose comments give each scene's geometry."""

import itertools
import json
import re
import statistics
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from rig import needs, vulkan
from rig.tracer import DRIVERS, LAYER, LIBRARY, Trace, trace

VALIDATION = "VK_LAYER_KHRONOS_validation"
FULL = 64 * 64
RGBA8 = "R8G8B8A8_UNORM"
THREADS = [covers for covers in (1, 2, 3, 4) for _ in range(25)]


def covers(*counts: int) -> list[tuple]:
    """Passes with so many draws, each of two triangles that cover the target."""
    return [(count, 2 * count, count * FULL) for count in counts]


@dataclass(frozen=True)
class ByMethod:
    invocations: int
    occlusion: int


# With four samples, the 64 pixels on a cover's diagonal are shaded for both of its triangles.
SAMPLED = FULL + 64

# Each pass's draws, primitives and fragments.
COUNTS = {
    "shadow_and_main": [(1, 2, ByMethod(0, 32 * 32)), *covers(3)],
    "subpasses": [(3, 6, ByMethod(3 * SAMPLED, 3 * 4 * FULL))],
    "render_pass_2": [(2, 4, ByMethod(FULL, 4 * FULL + FULL))],
    "dynamic_rendering": [(1, 2, ByMethod(SAMPLED, 4 * FULL)), (1, 4, 2 * FULL), (0, 0, 0)],
    "overdraw": [
        (4, 8, 4 * FULL),
        (4, 8, FULL),
        (1, 2, 1),
        (1024, 2048, FULL),
        (1, 2, ByMethod(FULL, FULL // 2)),
    ],
    "clears": covers(1, 1, 1),
    "blending": covers(1, 1, 1, 1, 1),
    "labels": covers(1, 1, 1, 1, 1, 1),
    "resubmitted": [(1, 2 * instances, instances * FULL) for instances in (1, 2, 3, 4, 5)],
    "draw_commands": [
        (draws, 2 * instances, instances * FULL)
        for draws, instances in [(1, 7), (3, 6), (2, 5), (2, 2), (None, 3), (None, 1)]
    ],
    "threads": covers(*THREADS),
    "timeline": covers(1, 2),
    "pipelines": [*covers(1), (1, 2, ByMethod(FULL, FULL // 2)), *covers(2)],
    "sprites": [(16, 32, 8 * 4 * 32)] * 4,
    "suspended": covers(6),
    "secondaries": covers(4, 3),
    "secondary_pass_twice": [(1, None, None), *covers(1)],
    "own_queries": covers(3),
    "own_cull_distance": covers(1),
}
# Where the layer relies on lavapipe to allow more than Vulkan does; see queries.h.
BEYOND_VULKAN = ("suspended", "secondar", "own_")


@pytest.fixture(scope="module")
def program(tmp_path_factory) -> list:
    return vulkan.build_scenes(tmp_path_factory.mktemp("scenes"))


@pytest.fixture(scope="module", params=DRIVERS)
def driver(request) -> str:
    return request.param


@pytest.fixture(scope="module")
def traced(program, display, driver) -> Trace:
    return trace([*program, *COUNTS], display, driver, len(COUNTS) + 1)


@pytest.fixture(scope="module")
def passes(traced) -> dict[str, list[dict]]:
    return {name: frame["passes"] for name, frame in zip(COUNTS, traced.frames, strict=True)}


def members(passes: list[dict], *names: str) -> list:
    values = [tuple(each.get(name) for name in names) for each in passes]
    return [value[0] for value in values] if len(names) == 1 else values


def attachments(one: dict) -> list:
    return members(one["attachments"], "kind", "format", "bits", "samples", "load", "stored")


def test_the_header_has_the_method_that_drawing_a_pixel_showed(traced, driver):
    assert traced.header["fragments"] == {"debian": "occlusion", "conda": "invocations"}[driver]
    assert (traced.header["api"], traced.header["software"]) == ("vulkan", True)
    assert re.fullmatch(r"lavapipe, Mesa [\d.]+", traced.header["driver"])
    assert set(members(traced.frames, "width", "height")) == {(64, 64)}


def test_every_pass_has_its_exact_counts(traced, passes):
    method = traced.header["fragments"]
    expected = {
        name: [(*rest, getattr(fragments, method, fragments)) for *rest, fragments in counts]
        for name, counts in COUNTS.items()
    }
    counted = {
        name: members(each, "draws", "primitives", "fragments") for name, each in passes.items()
    }
    counted["threads"].sort()
    assert counted == expected


def test_passes_have_their_sizes_and_attachments(passes):
    shown = passes["shadow_and_main"] + passes["dynamic_rendering"]
    sizes = [(32, 32, 1), (64, 64, 1), (64, 64, 1), (64, 64, 2), (16, 16, 3)]
    assert members(shown, "width", "height", "layers") == sizes
    resolve = ("resolve", RGBA8, 32, 1, "dont_care", True)
    assert list(map(attachments, shown[:3] + passes["subpasses"] + passes["render_pass_2"])) == [
        [("depth", "D16_UNORM", 16, 1, "clear", True)],
        [
            ("color", RGBA8, 32, 1, "dont_care", True),
            ("depth", "D24_UNORM_S8_UINT", 24, 1, "clear", False),
            ("stencil", "D24_UNORM_S8_UINT", 8, 1, "load", True),
        ],
        [("color", RGBA8, 32, 4, "clear", False), resolve],
        [
            ("color", "R16G16B16A16_SFLOAT", 64, 4, "clear", False),
            ("color", RGBA8, 32, 4, "dont_care", False),
            resolve,
        ],
        [
            ("depth", "D32_SFLOAT", 32, 4, "clear", False),
            ("resolve", "D32_SFLOAT", 32, 1, "dont_care", True),
            ("color", RGBA8, 32, 1, "load", True),
        ],
    ]
    assert attachments(passes["suspended"][0]) == [("color", RGBA8, 32, 1, "clear", True)]


def test_a_pass_takes_the_label_around_it_or_else_inside_it_or_else_of_the_queue(passes):
    assert members(passes["shadow_and_main"], "label") == ["shadow", None]
    assert members(passes["labels"], "label") == [
        '<b>"sky"\n\\é',
        "frame",
        "begun in an earlier buffer",
        "inside",
        None,
        "of the queue",
    ]
    by_thread = Counter((str(count), count) for count in THREADS)
    assert Counter(members(passes["threads"], "label", "draws")) == by_thread


def test_only_a_whole_clear_before_any_draw_makes_the_load_needless(passes):
    assert [each["attachments"][0]["cleared"] for each in passes["clears"]] == [True, False, False]


def test_blending_and_write_masks_make_a_pass_not_opaque(passes):
    assert members(passes["blending"], "opaque") == [False, False, False, False, True]


def test_pipelines_are_compiles_and_their_shaders_identify_a_pass(traced, passes):
    assert traced.frames[list(COUNTS).index("pipelines")]["shader_compiles"] == 3
    first, other, last = members(passes["pipelines"], "shaders")
    assert first == last == passes["timeline"][0]["shaders"] != other


def test_visible_primitives_are_right_or_unknown(passes):
    assert members(passes["sprites"], "visible") == [None, None, 16, 16]
    assert members(passes["own_cull_distance"], "visible") == [None]
    assert members(passes["dynamic_rendering"], "visible") == [2, None, 0]
    assert members(passes["overdraw"], "visible") == [8, 8, 2, 2048, 2]
    for name in set(COUNTS) - {"sprites"}:
        assert all(each["visible"] in (None, each["primitives"]) for each in passes[name]), name


def test_pictures_and_own_queries_are_the_same_as_without_the_tracer(
    program, display, driver, traced
):
    plain = vulkan.run_untraced([*program, *COUNTS], display, driver)
    # The order of the threads' images is a matter of chance.
    lines = [line for line in plain.splitlines() if "threads" not in line]
    assert set(lines) <= set(traced.output.splitlines())
    assert {f"own queries: {FULL} samples, 6 primitives", "closed"} <= set(lines)
    assert len(set(re.findall(r"picture of \w+: (\w+)", plain))) > len(COUNTS) - 4


def validated(program: list, display: str, layers: list[str], scenes: list[str], folder: Path):
    """A meta-layer fixes the order, with its first layer nearest to the game."""
    if not list(Path("/usr/share/vulkan").glob("*/VkLayer_khronos_validation.json")):
        needs.missing("Vulkan's validation layer")
    common = {"type": "GLOBAL", "api_version": "1.3.0", "implementation_version": "1"}
    both = {"name": "VK_LAYER_GFXBUDGET_both", "component_layers": layers}
    for layer in (both, {"name": LAYER, "library_path": str(LIBRARY)}):
        manifest = {"file_format_version": "1.1.2", "layer": layer | common | {"description": ""}}
        (folder / f"{layer['name']}.json").write_text(json.dumps(manifest))
    variables = {"VK_ADD_LAYER_PATH": folder, "VK_INSTANCE_LAYERS": both["name"]}
    traced = trace([*program, *scenes], display, "debian", len(scenes) + 1, variables)
    assert len(traced.frames) == len(scenes) and "closed" in traced.output
    return re.findall(r"Validation (?:Error|Warning): \[ (\S+)", traced.output)


def test_validation_above_the_layer_finds_nothing(program, display, tmp_path):
    assert validated(program, display, [VALIDATION, LAYER], list(COUNTS), tmp_path) == []


def test_validation_below_the_layer_finds_only_what_it_does_on_purpose(program, display, tmp_path):
    scenes = [name for name in COUNTS if not name.startswith(BEYOND_VULKAN)]
    found = validated(program, display, [LAYER, VALIDATION], [*scenes, "own_queries"], tmp_path)
    assert set(found) == {"VUID-vkCmdBeginQuery-queryPool-01922"}


def test_mesh_shaders_and_unknown_commands_leave_counts_unknown(program, display):
    [frame] = trace([*program, "mesh_shader"], display, "conda", 1).frames
    counts = members(frame["passes"], "draws", "primitives", "visible", "fragments")
    assert counts == [(1, None, None, FULL), (None, None, None, FULL)]


def test_memory_does_not_grow_with_frames(program, display):
    # The driver frees some memory late, so the lowest of several readings counts.
    readings = ["churn", "heap"] * 10
    scenes = [*["churn"] * 50, *readings, *[*["churn"] * 230, *readings] * 3]
    uncached = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    traced = trace([*program, *scenes], display, "debian", len(scenes) + 1, uncached)
    sizes = list(map(int, re.findall(r"(?m)^heap: (\d+)", traced.output)))
    lowest = [min(sizes[start : start + 10]) for start in range(0, 40, 10)]
    # A leak shows in every stretch of 250 frames, while a busy driver's pool grows in one.
    growth = statistics.median(late - early for early, late in itertools.pairwise(lowest))
    # The least that malloc gives is 32 bytes.
    assert growth < 250 * 16


def test_nothing_is_counted_on_another_driver(program, display, tmp_path):
    library = tmp_path / "driver.so"
    source = vulkan.SOURCES / "renamed_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    icd = {"library_path": str(library), "api_version": "1.3.0"}
    (tmp_path / "icd.json").write_text(json.dumps({"file_format_version": "1.0.0", "ICD": icd}))
    variables = {"VK_ICD_FILENAMES": tmp_path / "icd.json", "REAL_DRIVER": "libvulkan_lvp.so"}
    traced = trace([*program, "labels"], display, "debian", 2, variables)
    assert (traced.header["software"], traced.header["driver"]) == (False, "Mali-G78")
    assert members(traced.frames, "passes") == [[]]
    assert "closed" in traced.output
