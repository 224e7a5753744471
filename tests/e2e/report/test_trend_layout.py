"""Where Chromium puts the parts of a farm's trend, on a desktop and on a phone."""

import html
import json
import re
from itertools import combinations

import pytest

from rig import browser
from rig.trends import History, Trend, noisy

LONG_SCENE = "boss_fight_volcano_phase_two_with_all_particle_effects_and_forty_enemies"
PAGES = ["index.html", "compare.boss*", "scene.boss*11*", "worse.*", "changes.*", "overview.*"]
WIDTHS = [390, 721, 1280]
# Runs in a page of frames, since the report has no script.
MEASURE = """
const measure = frame => {
  const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
  const boxes = query => all(query).map(part => part.getBoundingClientRect().toJSON());
  const matrix = page.querySelector('.matrix');
  const seen = {
    overflow: Math.max(...all('html, .card, .banner, .rows .scroll, td, pre')
      .map(box => box.scrollWidth - box.clientWidth)),
    red: boxes('.matrix td.fail'),
    name_lines: all('.matrix tbody th a').map(name => name.getClientRects().length),
    links: boxes('.timeline a rect').filter(box => box.width),
    dates: all('.timeline a title').map(title => title.textContent.slice(0, 10)),
  };
  if (matrix) matrix.scrollLeft = 9999;
  return {...seen, matrix: boxes('.matrix')[0], scrolled_names: boxes('.matrix tbody th')};
};
onload = () => document.body.dataset.seen =
  JSON.stringify([...document.querySelectorAll('iframe')].map(measure));
"""


@pytest.fixture(scope="module")
def trend(tmp_path_factory) -> Trend:
    """A generated farm of 12, whose last two devices are past a limit, with a step most nights."""
    history = History(tmp_path_factory.mktemp("farm"))
    for number in range(12):
        device = f"galaxy-tab-active-{number:02}"
        values = noisy((150, 2.0), (50, 3.5 if number > 9 else 2.0))
        history.add(values, device=device, scene=LONG_SCENE, budget_max=3)
        for scene in range(4):
            night = 20 + 13 * number + 3 * scene
            values = noisy((night, 2.0), (200 - night, 2.4 if scene % 2 else 1.6))
            history.add(values, device=device, scene=f"s{scene}")
    for row in history.rows:
        row["branch"] = "b" * 90
    return history.trend()


@pytest.fixture(scope="module")
def seen(trend) -> dict[tuple[str, int], dict]:
    paths = {page: next(trend.folder.rglob(page)).relative_to(trend.folder) for page in PAGES}
    frames = [(page, width) for page in PAGES for width in WIDTHS]
    markup = "".join(
        f'<iframe src="{paths[page]}" {width=} height=800></iframe>' for page, width in frames
    )
    (trend.folder / "frames.html").write_text(f"<script>{MEASURE}</script>{markup}")
    dom = browser.visit(trend.folder, "frames.html", jenkins=False).dom
    found = json.loads(html.unescape(re.search('data-seen="(.*?)"', dom)[1]))
    return dict(zip(frames, found, strict=True))


def test_nothing_overflows(seen):
    assert {frame: page["overflow"] for frame, page in seen.items() if page["overflow"]} == {}


@pytest.mark.parametrize(("width", "most_lines"), [(1280, 2), (390, 5)])
def test_the_red_cells_are_in_view_with_their_scenes_names(seen, width, most_lines):
    page = seen["index.html", width]
    assert len(page["red"]) == 2
    assert all(cell["right"] <= page["matrix"]["right"] for cell in page["red"])
    assert max(page["name_lines"]) <= most_lines
    assert all(name["left"] >= page["matrix"]["left"] - 1 for name in page["scrolled_names"])


@pytest.mark.parametrize("width", WIDTHS)
def test_the_timelines_links_can_be_tapped_and_come_in_date_order(seen, width):
    page = seen["index.html", width]
    assert len(page["links"]) >= 10
    assert all(min(link["width"], link["height"]) >= 23.99 for link in page["links"])
    for a, b in combinations(page["links"], 2):
        assert a["top"] != b["top"] or a["right"] <= b["left"]
    assert page["dates"] == sorted(page["dates"])


@pytest.mark.parametrize("page", ["index.html", "trend-pages/compare.s1.trend.html"])
def test_the_dark_theme_is_legible_under_jenkins_policy(trend, page):
    seen = browser.visit(trend.folder, page, size=browser.PHONE, dark=True)
    assert seen.violations == []
    assert seen.brightness < 0.1
    assert seen.contrast >= 4.5
