"""The graph view and `kgt map`, with the page in headless Chromium."""

import itertools
import shutil
from xml.etree import ElementTree

import pytest
from helpers import INPUTS

from kg_thesaurus import Thesaurus
from kg_thesaurus.lookups.pictures import label_sizes, layout
from kg_thesaurus.sources import own_files

MARKUP = ["<b>R&D</b> #1 100%", "</script><img src=x>"]
PNG = b"\x89PNG"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        no_network = "--host-resolver-rules=MAP * ~NOTFOUND"
        browser = driver.chromium.launch(executable_path=chromium, args=[no_network])
        yield browser
        browser.close()


@pytest.fixture
def opened(browser, kgt, tmp_path):
    """Writes a map and opens it. The page must fetch nothing and raise nothing."""
    page, faults = browser.new_page(viewport={"width": 1200, "height": 1100}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url))

    def open_(*arguments):
        assert kgt("map", *arguments, "-o", tmp_path / "map.html").status == 0
        page.goto((tmp_path / "map.html").as_uri())
        page.locator(".kgt-word").first.wait_for()
        return page

    yield open_
    page.close()
    own = ((tmp_path / "map.html").as_uri(), "blob:", "data:")
    assert [fault for fault in faults if not str(fault).startswith(own)] == []


@pytest.fixture
def awkward(kgt, name, tmp_path):
    more = f"蓄電池,{MARKUP[0]},20\n蓄電池,{MARKUP[1]},9\n"
    (tmp_path / "c.csv").write_text(
        (INPUTS / "awkward-terms.csv").read_text("utf-8") + more, "utf-8"
    )
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    return name


def overlapping(boxes):
    """The pairs among boxes of (left, top, right, bottom) that meet."""
    pairs = itertools.combinations(boxes, 2)
    return [(a, b) for a, b in pairs if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]]


def label_boxes(page):
    return page.locator(".kgt-word text").evaluate_all(
        "all => all.map(t => t.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    )


def test_the_map_works_offline(opened, awkward):
    page = opened("-t", awkward, "--pictures", 20)
    assert {"蓄電池", *MARKUP} < set(page.locator(".kgt-word").all_text_contents())
    assert not overlapping(label_boxes(page))
    page.get_by_role("button", name=MARKUP[1]).locator("circle").click()
    page.get_by_role("heading", name=f"{MARKUP[1]} · ").wait_for()
    page.fill("#find", "<B>r&d")
    page.press("#find", "Enter")
    page.get_by_role("heading", name=f"{MARKUP[0]} · ").wait_for()
    page.go_back()
    page.get_by_role("heading", name=f"{MARKUP[1]} · ").wait_for()
    page.fill("#find", "<img src=y>")
    page.press("#find", "Enter")
    assert "<img src=y>" in page.text_content("#status") and not page.locator("img").count()
    with page.expect_download() as saving:
        page.click("#svg")
    assert MARKUP[1] in ElementTree.parse(saving.value.path()).getroot().itertext()
    with page.expect_download() as saving:
        page.click("#png")
    assert saving.value.path().read_bytes().startswith(PNG)


def test_each_link_gives_its_own_reason(opened, themes):
    page = opened("banks", "-n", 19, "--pictures", 0, "-t", themes)
    with Thesaurus.open(themes) as thesaurus:
        picture = thesaurus.graph("banks", 19)
    assert not overlapping(label_boxes(page))
    tips = page.locator(".kgt-link line").evaluate_all(
        """lines => lines.map(line => {
            const at = line.getPointAtLength(0.43 * line.getTotalLength());
            const {x, y} = at.matrixTransform(line.getScreenCTM());
            const event = new PointerEvent("pointermove", {clientX: x, clientY: y, bubbles: true});
            line.dispatchEvent(event);
            return [...document.querySelector(".kgt-tip").children].map(e => e.textContent);
        })"""
    )
    wanted = [(f"{link.word1} — {link.word2}", link.reason) for link in picture.links]
    assert [(tip[0], tip[2]) for tip in tips] == wanted
    page.get_by_role("button", name="bank", exact=True).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert "bank — " in page.text_content("#status")
    page.get_by_role("button", name="canal").press("Enter")
    assert "no picture around “canal”" in page.text_content("#status")


def test_colours_are_groups_and_size_is_frequency(themes):
    with Thesaurus.open(themes) as thesaurus:
        picture = thesaurus.graph("banks", 19)
        assert picture == thesaurus.graph("bank", 19)
        assert len(thesaurus.graph(n=1).groups) == len(thesaurus.communities(1)) > 1
    groups = {node.word: node.group for node in picture.nodes}
    assert len({groups["canal"], groups["loan"], None}) == 3 and "zinc" not in groups
    radii = [node.radius for node in sorted(picture.nodes, key=lambda node: node.count)]
    assert radii == sorted(radii) and radii[0] < radii[-1]


def test_decisions_are_drawn(synced):
    with Thesaurus.open(synced) as thesaurus:
        first = thesaurus.graph("zinc", 30)
        a, b, c, d = (node.word for node in first.nodes[1:5])
        decisions = [("zinc", a, "reject"), (b, c, "reject"), ("zinc", b, "broader")]
        thesaurus.decide([*decisions, ("zinc", d, "synonym")])
        picture = thesaurus.graph("zinc", 30)
    drawn = {frozenset((link.word1, link.word2)): link for link in picture.links}
    assert frozenset(("zinc", a)) not in drawn and frozenset((b, c)) not in drawn
    broader = drawn[frozenset(("zinc", b))]
    assert (broader.word2, broader.relation) == (b, "broader")
    assert drawn[frozenset(("zinc", d))].relation == "synonym"
    assert "same meaning" in picture.svg and "broader term" in picture.svg


@pytest.mark.parametrize("size", [1, 2, 150, 700])
def test_labels_never_overlap(size):
    counts = {f"{'語W'[n % 2] * (n % 30)}{n}": n for n in range(size)}
    nodes, (width, height) = layout.place(counts, [], [], None)
    boxes = []
    for node in nodes:
        half = label_sizes.SIZE * label_sizes.width(label_sizes.fitted(node.word)) / 2
        top = node.y + node.radius
        boxes.append((node.x - half, top, node.x + half, top + 1.3 * label_sizes.SIZE))
    assert not overlapping(boxes)
    assert all(min(box) > 0 and box[2] < width and box[3] < height for box in boxes)


def test_the_extension_chooses_the_format(kgt, themes, tmp_path):
    def write(file, *options):
        return kgt("map", *options, "-o", tmp_path / file, "-t", themes)

    assert ".html, .svg or .png" in write("a.pdf").err and not list(tmp_path.iterdir())
    assert "no such folder" in write("none/a.svg").err
    assert write("a.SVG", "--top", 5).status == 0
    assert len(ElementTree.parse(tmp_path / "a.SVG").findall("*[@class='kgt-word']")) == 5
    assert write("a.html", "--pictures", 0).status == 0 and own_files.is_export(tmp_path / "a.html")
    pytest.importorskip("resvg_py")
    assert write("a.png", "zinc").status == 0 and (tmp_path / "a.png").read_bytes().startswith(PNG)
