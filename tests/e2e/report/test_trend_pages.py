"""The trend report as pages: their charts, links and names, and how they fare in Chromium."""

import csv
import re
import statistics
from itertools import pairwise

import pytest

from rig import browser, needs
from rig.browser import Document
from rig.nights import date_of
from rig.product import gfxbudget
from rig.reports import HOSTILE
from rig.trends import History, noisy

STEP = noisy((30, 2.0), (15, 2.5))


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def chart_of(trend) -> Document:
    return trend.part(r'id="charts".*?(<svg.*?</svg>)')[0]


def strokes(chart: Document) -> list[list[tuple[float, float]]]:
    (line,) = [path["d"] for path in chart.find("path") if path.get("class") == "series"]
    return [
        [tuple(map(float, point.split())) for point in stroke.split("L")]
        for stroke in line.split("M")[1:]
    ]


def test_a_chart_has_its_limit_band_change_and_gaps(history):
    missed = {10, 20, 21, 22}
    values = [None if night in missed else value for night, value in enumerate(STEP)]
    chart = chart_of(history.add(values, budget_max=3).trend())
    line = strokes(chart)
    assert [len(stroke) for stroke in line] == [10, 9, 22]
    night = line[0][1][0] - line[0][0][0]
    assert line[2][0][0] - line[1][-1][0] == pytest.approx(4 * night, abs=0.5)
    assert "max 3" in chart.text
    assert re.search(r"worse: \+25% in c029\.\.c030", chart.text)

    paths = [path for path in chart.find("path") if path.get("fill") == "#d5e4f5"]
    bands = [list(map(float, re.findall(r"[\d.]+", path["d"]))) for path in paths]
    points = [point for stroke in line for point in stroke]
    inside = [any(b[0] <= x <= b[2] and b[3] <= y <= b[1] for b in bands) for x, y in points]
    assert sum(inside) >= len(points) - 1
    step = points[0][1] - points[-1][1]
    assert max(band[1] - band[3] for band in bands) < step / 4


def test_a_weekly_schedule_has_gaps_only_for_missed_weeks(history):
    values = [None if week == 5 else 2 for week in range(12)]
    trend = history.add(values, date=lambda week: date_of(7 * week)).trend()
    assert [len(stroke) for stroke in strokes(chart_of(trend))] == [5, 6]


def test_a_long_series_is_thinned_and_keeps_its_spike(history):
    values = noisy((5000, 2.0))
    values[1234] = 4
    (line,) = strokes(chart_of(history.add(values).trend()))
    assert len(line) <= 800
    assert all(a[0] <= b[0] for a, b in pairwise(line))
    assert statistics.median(y for _, y in line) - min(y for _, y in line) > 90


def test_names_stay_text_and_every_link_leads_somewhere(history):
    names = [HOSTILE, "../../up", "Forest", "forest", "森林", "沙漠", "x" * 300]
    for title in (HOSTILE, "Sky"):
        for name in names:
            columns = dict.fromkeys(("device", "scene", "metric"), name)
            history.add(
                STEP,
                **columns,
                title=title,
                branch=HOSTILE,
                budget_max=2.2,
                commit=lambda night: f"{HOSTILE}{night}",
                url="javascript:alert(1)",
                os_build=lambda night: f"{HOSTILE}{night // 30}",
            )
    trend = history.trend()
    assert {change["scene"] for change in trend.json["changes"]} == set(names)
    assert "\x1b" not in trend.outcome.out
    assert not re.search(r"^\s*::", trend.outcome.out, re.MULTILINE)

    pages = {page.resolve(): Document(page.read_text()) for page in trend.pages}
    assert sum(page.name.startswith("scene.") for page in pages) == 2 * len(names)
    assert sum("<script>a</script>" in document.text for document in pages.values()) > len(names)
    assert sorted(path.name for path in history.folder.rglob("*.html")) == sorted(
        page.name for page in pages
    )
    for page, document in pages.items():
        assert re.fullmatch(r"[a-z0-9._-]{1,200}", page.name)
        assert not document.find("script")
        for _, attributes in document.elements:
            assert not [name for name in attributes if name in ("style", "src") or name[:2] == "on"]
        assert (page.parent / document.find("link")[0]["href"]).is_file()
        for link in document.find("a"):
            file, _, anchor = link["href"].partition("#")
            target = pages[(page.parent / file).resolve() if file else page]
            assert not anchor or anchor in [element.get("id") for _, element in target.elements]


def test_a_second_report_removes_only_its_own_old_pages(history):
    history.add(STEP, title="Sky").add(STEP, title="Sea", scene="reef")
    folder = history.trend("--title", "Sea").folder
    (folder / "trend-pages/notes.html").write_text("mine")
    names = [page.name for page in history.trend("--title", "Sky").pages]
    assert "notes.html" in names
    assert "scene.forest.phone.trend.html" in names
    assert not [name for name in names if "reef" in name]


def test_the_front_page_is_bounded_and_the_rest_is_a_click_away(history):
    for number in range(60):
        history.add(STEP[24:36], device=f"d{number:02}", scene=f"s{number:02}")
    for number in range(150):
        history.add([1], device="d00", scene="s00", metric=f"m{number}")
    trend = history.trend()
    assert not trend.section("charts").find("svg")
    assert "All 60 scenes" in trend.section("overview").text
    assert "All 60 changes" in trend.cards[0]
    assert len(trend.part('scope="row"', "trend-pages/overview.trend.html")) == 60
    charts = [trend.part("<svg", page) for page in trend.pages if page.name.startswith("scene.")]
    assert sum(map(len, charts)) == 210


def test_moving_between_devices_keeps_the_metric(history):
    def links(device: int, metric: str) -> list[str]:
        page = f"trend-pages/scene.forest.d{device}.trend.html"
        (section,) = trend.part(f'id="{metric}">.*?</nav>', page)
        return [link["href"] for link in section.find("a")]

    for number in range(9):
        history.add([1], device=f"d{number}")
        history.add([1] * (number != 4), device=f"d{number}", metric="fps")
    trend = history.trend()
    for device, metric, beside in ((0, "fps", [1]), (5, "overdraw", [4, 6]), (5, "fps", [3, 6])):
        pages = [*(f"scene.forest.d{number}" for number in beside), "compare.forest"]
        assert links(device, metric) == [f"{page}.trend.html#{metric}" for page in pages]


def test_a_scenes_page_compares_its_devices_on_each_metric(history):
    for device, level in (("a", 1), ("b", 4), ("c", 2)):
        history.add([level] * 9, device=device, budget_max=3)
        history.add([60] * 9, device=device, metric="fps")
    trend = history.add([9] * 9, scene="cave", device="d").trend()
    page = "trend-pages/compare.forest.trend.html"
    assert page in [link["href"] for link in trend.section("overview").find("a")]
    overdraw, fps = trend.part("<section.*?</section>", page)
    assert [row.text for row in trend.part("<tr><td>.*?</tr>", page)[:3]] == [
        "✗\xa0past limit b4max 3✗ 33% over",
        "✓\xa0steady c2max 333% left",
        "✓\xa0steady a1max 367% left",
    ]
    bars = [bar["width"] for bar in overdraw.find("rect") if bar["width"].endswith("%")]
    assert bars == ["100.0%", "50.0%", "25.0%"]
    assert {link["href"] for link in fps.find("a")} == {
        f"scene.forest.{device}.trend.html#fps" for device in "abc"
    }
    assert len(trend.part('class="series"', page)) == 6


GITHUB = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "studio/sky"}


@pytest.mark.parametrize(
    ("env", "in_budget", "start"),
    [
        (GITHUB, None, "https://github.com/studio/sky"),
        (GITHUB, "https://git.example.com/sky", "https://git.example.com/sky"),
        (
            {"CI_PROJECT_URL": "https://gitlab.com/studio/sky"},
            None,
            "https://gitlab.com/studio/sky/-",
        ),
        ({"GIT_URL": "git@github.com:studio/sky.git"}, None, "https://github.com/studio/sky"),
        ({"GIT_URL_1": "https://ci:hunter2@example.com/sky.git"}, None, "https://example.com/sky"),
        ({"GIT_URL": "/srv/sky.git"}, None, None),
    ],
)
def test_commits_and_ranges_link_to_the_repository(history, env, in_budget, start):
    budget = history.folder / "budget.yaml"
    budget.write_text(
        "title: Sky\nbudgets: {overdraw: 3}\n" + f"repo_url: {in_budget}" * bool(in_budget)
    )
    trend = history.add(STEP).trend("--budget", budget, env=env)
    newest, blamed = start and f"{start}/commit/c044", start and f"{start}/compare/c029...c030"
    (change,), (series,) = trend.json["changes"], trend.json["series"]
    assert (change.get("range_url"), series.get("commit_url")) == (blamed, newest)
    assert change.get("commit_url") == (start and f"{start}/commit/c030")
    outside = {
        page.name.split(".")[0]: set(re.findall(r'href="(http[^"]*)"', page.read_text())) or {None}
        for page in trend.pages
    }
    assert outside["index"] == outside["scene"] == {newest, blamed}
    assert outside["worse"] == outside["changes"] == {blamed}


def test_the_ci_systems_repository_is_not_taken_for_that_of_several_titles(history):
    trend = history.add(STEP, title="Sky").add(STEP, title="Sea").trend(env=GITHUB)
    assert not any("github.com" in file.read_text() for file in trend.folder.rglob("*.*"))


@pytest.mark.parametrize(
    "page",
    [
        "index.html",
        *(f"trend-pages/{name}.trend.html" for name in ("scene.forest.phone", "compare.forest")),
    ],
)
def test_chromium_shows_it_the_same_under_jenkins_policy(history, tmp_path, page):
    trend = history.add(STEP, budget_max=2.4).add(STEP, scene=HOSTILE, metric="fps").trend()
    shots = {jenkins: tmp_path / f"{jenkins}.png" for jenkins in (True, False)}
    for jenkins, shot in shots.items():
        # Chromium may take the shot before it has painted the window's last 90 px.
        seen = browser.visit(trend.folder, page, jenkins, shot, size=(1280, 2200))
        assert (seen.violations, seen.missing) == ([], [])
        assert sorted(seen.served) == sorted([f"/{page}", "/gfxbudget.css"])
        assert "past limit" in Document(seen.dom).text
    assert shots[True].read_bytes() == shots[False].read_bytes()


def test_the_godot_history_leads_with_its_largest_regression(history):
    table = needs.shared("data/series/godot-nightly.csv")
    gfxbudget("history", "import", table, "--history", history.save(), expect=0)
    series = {}
    with table.open() as file:
        for row in csv.DictReader(file):
            series.setdefault((row["device"], row["scene"]), []).append(row)
    doublings = []
    for rows in series.values():
        values = [float(row["value"]) for row in rows]
        for at in range(10, len(rows) - 5):
            if min(values[at : at + 5]) > 2 * max(values[at - 5 : at]):
                doublings.append((rows[at]["date"], rows[at - 1]["commit"], rows[at]["commit"]))
    date, before, after = statistics.mode(doublings)

    trend = history.trend()
    unfolded = [card.text for card in trend.part(r"<details[^>]* open>.*?</details>")]
    assert any(date in card and f"In {before}..{after}" in card for card in unfolded)
    assert date in [label.text for label in trend.part(r'<text class="".*?</text>')]
    assert len(trend.section("charts").find("svg")) == len(series)
    assert (trend.folder / "index.html").stat().st_size < 2e6
