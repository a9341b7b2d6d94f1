"""The real Neo4j Browser of the local server, in headless Chromium."""

import itertools
import re
import shutil
from urllib.parse import urlsplit

import pytest

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.graph import queries
from kg_thesaurus.server import browser, local
from kg_thesaurus.views.browser import invite

playwright = pytest.importorskip("playwright.sync_api")

AWKWARD = "<b>R&D</b> #1 100%"
# The words of the library's :param lines, a hub with many neighbours, and many small groups.
GROUPS = [
    ["matrix", "sparse matrix", "eigenvalue", "order", "rank", "trace"],
    ["mean", "median", "mode", "sine"],
    ["hub", *(f"spoke{n}" for n in range(30))],
    *([f"left{n}", f"right{n}"] for n in range(20)),
    [AWKWARD, "蓄電池"],
]
DRAWN = "edges => edges.map(({__data__: e}) => [e.source, e.target].map(n => n.propertyMap.text))"


@pytest.fixture(scope="module")
def source(database, tmp_path_factory):
    pairs = [f"{a},{b},50" for group in GROUPS for a, b in itertools.combinations(group, 2)]
    path = tmp_path_factory.mktemp("browser") / "counts.csv"
    path.write_text("\n".join(["word1,word2,count", *pairs]), "utf-8")
    sync.counts(path, sync.Target("browser"))
    with Thesaurus.open("browser") as opened:
        opened.accept("sine", "matrix")
        opened.reject("rank", "trace")
        opened.decide([("sparse matrix", "matrix", "broader")])
        yield opened


@pytest.fixture(scope="module")
def outside():
    """The requests for other hosts, none of which is sent."""
    return []


@pytest.fixture(scope="module")
def page(source, outside):
    """Signed in, by the link for an awkward word."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with playwright.sync_playwright() as driver:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        window = driver.chromium.launch(executable_path=chromium, args=[only_loopback])
        tab = window.new_page(viewport={"width": 1366, "height": 800})
        tab.set_default_timeout(30_000)
        tab.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        tab.goto(invite(source, AWKWARD).url)
        tab.get_by_test_id("username").fill(local.USER)
        tab.get_by_test_id("password").fill(local.password())
        tab.get_by_test_id("connect").click()
        tab.get_by_text('"maxNeighbours": 20').wait_for()
        yield tab
        window.close()


def run(page, text=None):
    """Run some text, or what is in the editor, and give its frame once that has an answer."""
    frames = page.get_by_test_id("frame")
    frames.evaluate_all("frames => frames.forEach(frame => frame.dataset.old = '')")
    if text:
        page.locator("[data-testid=activeEditor] textarea").evaluate(
            """(editor, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData('text/plain', text);
                editor.focus();
                editor.dispatchEvent(new ClipboardEvent('paste', {clipboardData}));
            }""",
            text,
        )
    page.get_by_test_id("editor-Run").click()
    frame = page.locator("[data-testid=frame]:not([data-old])").first
    if text and text.startswith(":"):
        frame.wait_for()
    else:
        frame.locator("[data-testid=cypherFrameSidebarCode]").wait_for()
    return frame


def drawn(frame):
    """The captions of a picture's nodes, and its edges as sets of words."""
    frame.locator("svg .node").first.wait_for()
    captions = [text.strip() for text in frame.locator("svg .node").all_text_contents()]
    return captions, list(map(set, frame.locator("svg .relationship").evaluate_all(DRAWN)))


def test_the_link_has_the_query_ready(page):
    captions, edges = drawn(run(page))
    assert len(captions) == 2 and "蓄電池" in captions and {AWKWARD, "蓄電池"} in edges


def test_the_command_names_the_password_file(kgt, source):
    invitation = kgt("browse", "matrix", "-t", source.name, "--json").rows[0]
    assert local.password() not in str(invitation) and invitation["config"] is None
    assert str(local.password_file()) in invitation["sign_in"]


@pytest.mark.parametrize("name", queries.library())
def test_a_query_works_with_its_own_param_line(page, source, name):
    text = (queries.FOLDER / f"{name}.cypher").read_text("utf-8")
    line = re.search("^// (:param .*)", text, re.MULTILINE)[1].replace("demo", source.name)
    line = line.replace("an id from communities.cypher", source.community("matrix").id)
    run(page, line)
    frame = run(page, text)
    assert frame.get_by_test_id("cypherFrameSidebarTable").count(), frame.inner_text()
    assert "no records" not in frame.inner_text()


def test_a_rejected_pair_is_not_drawn(page, source):
    frame = run(page, invite(source, "matrix").query)
    page.wait_for_timeout(1000)  # Browser would connect the nodes with a second query
    captions, edges = drawn(frame)
    assert {"rank", "trace"} < set(captions) and {"matrix", "rank"} in edges
    assert {"rank", "trace"} not in edges


def test_a_double_click_adds_few_edges(page, source):
    query = f"MATCH (w:Word {{thesaurus: '{source.name}', text: 'hub'}}) RETURN w"
    frame = run(page, query)
    frame.locator("svg .node").dispatch_event("dblclick")
    frame.get_by_text("Rendering was limited to 20").wait_for()
    captions, edges = drawn(frame)
    assert 5 < len(captions) <= 21 and len(edges) == 20


def test_the_overview_is_a_few_labelled_communities(page, source):
    frame = run(page, invite(source, None).query)
    captions, edges = drawn(frame)
    assert len(captions) == 12 and not edges and any("matrix" in text for text in captions)
    assert frame.locator("svg .node circle[fill='#FFE081']").count() == 12


def test_browser_asks_no_other_host(page, outside):
    # Browser adds its analytics scripts on signing in, whatever the telemetry setting says.
    page.locator("script[src*='segment.com']").wait_for(state="attached")
    assert outside == []


def test_compose_has_the_same_settings():
    compose = (queries.FOLDER.parent / "docker-compose.yml").read_text()
    assert browser.CONFIG in compose and browser.POLICY in " ".join(compose.split())
