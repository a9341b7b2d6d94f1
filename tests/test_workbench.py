"""The workbench in Chromium, on a running service."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import rdflib
from helpers import ROOT, write_corpus

from kg_thesaurus import Thesaurus, sync

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
STATIC = ROOT / "kg_thesaurus" / "service" / "static"
MARKUP = "<img src=x onerror=alert(1)> R&D #1 100%?"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield (started := driver.chromium.launch(executable_path=chromium, args=[only_loopback]))
        started.close()


@pytest.fixture
def page(browser, serve):
    """No script may fail, break the content policy or ask another host."""
    faults = []
    page = browser.new_page(base_url=serve, locale="en-GB", viewport={"width": 1280, "height": 800})
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    own = (serve, "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    yield page
    page.context.close()
    assert not faults


@pytest.fixture
def suggestive(name, tmp_path):
    """The made-up corpus, with sentences that suggest relations."""
    path = write_corpus(tmp_path / "corpus.jsonl")
    texts = (
        "We like fruits such as {} and {}. They sell metals such as {} and {}.".format(*words)
        for words in [("apples", "pears", "copper", "zinc"), ("pears", "plums", "zinc", "iron")] * 3
    )
    with path.open("a") as file:
        file.writelines(f'{{"id": "s{i}", "text": "{text}"}}\n' for i, text in enumerate(texts))
    sync.corpus([path], target=sync.Target(name))
    return name


def press(scope, label):
    scope.get_by_role("button", name=label, exact=True).click()


def submit(page, text):
    page.locator("dialog input").fill(text)
    page.locator("dialog input").press("Enter")
    expect(page.locator("dialog")).to_have_count(0)


def find(page, word):
    page.get_by_role("combobox", name="Find a term").fill(word)
    page.keyboard.press("Enter")


def downloaded(page, scope, label):
    with page.expect_download() as download:
        press(scope, label)
    return Path(download.value.path()).read_bytes()


def decisions(name):
    with Thesaurus.open(name) as thesaurus:
        return {(d.word1, d.word2, d.decision, d.by) for d in thesaurus.decisions()}


def test_an_editor_goes_from_the_first_page_to_skos(page, suggestive):
    title = page.locator("h1")
    page.goto("/")
    page.locator("main").get_by_text(suggestive, exact=True).first.click()
    expect(page.locator(".terms tbody tr")).to_have_count(20)
    page.locator("#bar .author").click()
    submit(page, "Aiko")

    page.locator(".tree summary a").first.click()
    press(page, "Name this group")
    submit(page, "First group")
    expect(title).to_have_text("First group")

    page.get_by_role("link", name="Review").click()
    expect(page.locator(".detail .figures")).to_be_visible()
    first = page.locator(".claim a").all_inner_texts()
    page.keyboard.press("r")
    expect(page.locator(".queue .badge.bad")).to_have_count(1)
    page.keyboard.press("u")
    expect(page.locator(".queue .badge")).to_have_count(0)
    expect(page.locator(".claim a")).to_have_text(first)
    page.keyboard.press("a")
    expect(page.locator(".queue .badge.good")).to_have_count(1)
    assert {(frozenset(d[:2]), d[3]) for d in decisions(suggestive) if d[2] != "name"} == {
        (frozenset(first), "Aiko")
    }

    page.keyboard.press("/")
    page.keyboard.type("viol")
    expect(page.get_by_role("option", name="violin")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".sentences mark").first).to_have_text("violin")
    press(page, "Add a relation")
    submit(page, "music")
    expect(page.locator(".role.broader")).to_contain_text("music")
    press(page, "Rename")
    submit(page, "fiddle")
    expect(title).to_have_text("fiddle")

    page.locator(".role.broader").get_by_role("link", name="music").click()
    expect(page.locator(".role.narrower")).to_contain_text("fiddle")
    press(page, "Add a relation")
    page.locator("dialog input").fill("fiddle")
    page.keyboard.press("Enter")  # the pair turns round
    expect(page.locator(".role.broader")).to_contain_text("fiddle")
    press(page.locator("#notice"), "Undo")
    expect(page.locator(".role.narrower")).to_contain_text("fiddle")

    press(page, "Rename")
    page.locator("dialog input").fill("piano")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .fault")).to_contain_text("Merge the two instead")
    press(page, "Cancel")

    find(page, "cash")
    expect(title).to_have_text("cash")
    press(page, "Merge")
    submit(page, "money")
    expect(title).to_have_text("money")
    find(page, "drum")
    expect(title).to_have_text("drum")
    press(page, "Remove")
    press(page.locator("dialog"), "Remove")
    expect(title).to_contain_text("is not in this thesaurus")

    page.get_by_role("link", name="Decisions").click()
    expect(page.locator(".journal tbody tr")).to_have_count(6)
    page.get_by_role("link", name="Export").click()
    skos = rdflib.Graph().parse(data=downloaded(page, page.locator(".skos"), "Download"))
    labels = {node: str(text) for node, text in skos.subject_objects(rdflib.SKOS.prefLabel)}
    broader = {(labels[a], labels[b]) for a, b in skos.subject_objects(rdflib.SKOS.broader)}
    assert ("fiddle", "music") in broader
    assert {"drum", "cash", "violin"}.isdisjoint(labels.values())

    find(page, MARKUP)
    press(page, "Add a term")
    page.keyboard.press("Enter")
    expect(title).to_have_text(MARKUP)
    page.reload()
    expect(title).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_the_graph_moves_on_explains_and_is_saved(page, themes):
    page.goto(f"/#/{themes}/term?word=violins")
    expect(page).to_have_url(re.compile("word=violin$"))
    page.locator(".canvas [data-word=piano] circle").first.click()
    expect(page.locator("h1")).to_have_text("piano")
    expect(page.locator(".canvas svg").first).to_be_visible()
    assert "piano" in "".join(ElementTree.fromstring(downloaded(page, page, "SVG")).itertext())
    assert downloaded(page, page, "PNG").startswith(b"\x89PNG")
    page.locator(".canvas [data-word=violin]").focus()
    page.keyboard.press("ArrowRight")  # to one of its links
    page.keyboard.press("Enter")
    expect(page.locator("dialog .reason")).to_be_visible()
    expect(page.locator("dialog .quotes mark").first).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text("violin")
    expect(page.locator("dialog")).to_have_count(0)


def test_finding_waits_for_the_input_method_and_ignores_late_replies(page, themes):
    page.goto(f"/#/{themes}/export")
    box = page.get_by_role("combobox", name="Find a term")
    held = []
    page.route(re.compile(r"prefix=m&"), lambda route: held.append(route))
    with page.expect_request(re.compile(r"prefix=m&")):
        box.fill("m")
    box.fill("viol")
    expect(page.locator(".offers span")).to_have_text(["violin"])
    with page.expect_response(re.compile(r"prefix=m&")) as late:
        held[0].continue_()
    late.value.finished()
    page.wait_for_timeout(100)
    assert page.locator(".offers span").all_inner_texts() == ["violin"]
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert page.url.endswith("/export")
    expect(box).to_have_value("viol")


def test_a_token_a_read_only_service_and_a_lost_connection(page, themes):
    def guarded(route):
        if route.request.headers.get("authorization") != "Bearer sesame":
            return route.fulfill(status=401, json={"error": "A token is needed."})
        return route.fulfill(json=route.fetch().json() | {"writable": False})

    page.route("**/api", guarded)
    page.goto(f"/#/{themes}/term?word=violin")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    page.get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator(".related li").first).to_be_visible()
    expect(page.locator("#bar")).to_contain_text("Read-only")
    edits = re.compile("Undo|Rename|Merge|Remove|Add|Accept|Reject")
    expect(page.get_by_role("button", name=edits)).to_have_count(0)

    page.route("**/decisions", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Decisions").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    press(page, "Try again")
    expect(page.locator(".empty")).to_contain_text("Nothing is decided yet")


def test_japanese_fits_a_phone(page, themes):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"/#/{themes}/")
    press(page, "日本語")
    for path, title in [("survey", themes), ("term?word=bank", "bank"), ("review", "レビュー")]:
        page.goto(f"/#/{themes}/{path}")
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator(".loading, .failure")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "ja")


def test_scripts_write_no_markup_and_use_only_texts_that_exist():
    code = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert not re.search("innerHTML|outerHTML|insertAdjacentHTML", code)
    texts = re.findall(r'^  "?([\w. ]+)"?: \[', (STATIC / "texts.js").read_text("utf-8"), re.M)
    assert len(texts) == len(set(texts))
    assert set(re.findall(r'\bt\("([^"]+)"', code)) <= set(texts)
