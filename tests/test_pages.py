"""The map and Neo4j Browser, in headless Chromium."""

import shutil

import pytest
from helpers import INPUTS

from kg_thesaurus.server import local


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=chromium, args=[only_loopback])
        yield browser.new_page(viewport={"width": 1200, "height": 850})
        browser.close()


@pytest.fixture
def awkward(kgt, name, tmp_path):
    more = "蓄電池,<b>R&D</b> #1 100%,20\n蓄電池,</script><img src=x>,9\n"
    (tmp_path / "c.csv").write_text(
        (INPUTS / "awkward-terms.csv").read_text("utf-8") + more, "utf-8"
    )
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    return name


def test_the_map_works_offline(kgt, awkward, page, tmp_path):
    pytest.importorskip("plotly")
    assert kgt("map", "-o", tmp_path / "map.html", "-t", awkward).status == 0
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "map.html").as_uri())
    labels = page.locator(".textpoint")
    labels.first.wait_for()
    assert {"蓄電池", "<b>R&D</b> #1 100%", "</script><img src=x>"} < set(
        labels.all_text_contents()
    )
    assert len(fetched) == 1
    colours = page.locator(".scatterlayer .point").evaluate_all(
        "points => points.map(p => p.style.fill)"
    )
    assert len(set(colours)) == 4
    box = page.locator(".scatterlayer .js-line").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert "χ²" in page.locator(".hovertext").text_content()


def test_a_map_around_a_word(kgt, themes, tmp_path):
    pytest.importorskip("plotly")
    kgt("map", "banks", "-n", 19, "-o", tmp_path / "map.html", "-t", themes)
    drawn = (tmp_path / "map.html").read_text().rpartition("Plotly.newPlot")[2]
    assert '"canal"' in drawn and '"loan"' in drawn and '"zinc"' not in drawn


def test_browser_opens_with_the_query_ready(kgt, awkward, page):
    invitation = kgt("browse", "<b>R&D</b> #1 100%", "-t", awkward, "--json").rows[0]
    assert (
        local.password() not in str(invitation)
        and str(local.password_file()) in invitation["sign_in"]
    )
    page.goto(invitation["url"])
    page.get_by_test_id("username").fill(local.USER)
    page.get_by_test_id("password").fill(local.password())
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected as user").wait_for()
    page.get_by_test_id("editor-Run").click()
    page.locator("svg .node").first.wait_for()
    captions = [text.strip() for text in page.locator("svg .node").all_text_contents()]
    assert len(captions) == 2 and "蓄電池" in captions
