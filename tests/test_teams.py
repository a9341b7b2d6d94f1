"""Several editors at once: in Python, over HTTP, and in two browsers."""

import re

import pytest
import requests
from helpers import query, write_corpus
from test_workbench import (  # noqa: F401
    browser,
    decisions,
    downloaded,
    expect,
    page,
    press,
    submit,
    suggestive,
)

from kg_thesaurus import Thesaurus
from kg_thesaurus.errors import ConflictError

# ruff: noqa: F811


def sign(page, name):
    page.locator("#bar .author").click()
    submit(page, name)
    expect(page.locator("#bar .author")).to_have_text(name)


@pytest.fixture
def other(browser, serve):
    page = browser.new_page(base_url=serve, locale="en-GB")
    yield page
    page.context.close()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("zinc", "iron", "synonym"), ("iron", "zinc", "reject")),
        (("zinc", "iron", "broader"), ("zinc", "iron", "clear")),
        (("zinc", "A metal.", "define"), ("zinc", "An element.", "define")),
        (("zinc", "Metals", "name"), ("zinc", "Ores", "name")),
        (("zinc", "", "remove"), ("zinc", "", "add")),
    ],
)
def test_a_write_says_what_its_editor_saw(synced, first, second):
    with Thesaurus.open(synced, author="Ann") as ann, Thesaurus.open(synced, author="Bo") as bo:
        ann.decide([first])
        before = ann.decisions()
        with pytest.raises(ConflictError, match=f"Ann's '{first[2]}'") as caught:
            bo.decide([second], seen=[])
        assert ann.decisions() == before
        assert bo.decide([second], seen=caught.value.conflicts) and not bo.progress.notes
        bo.undo()
        assert bo.decide([second]) and "overrules Ann's" in bo.progress.notes[0]


def test_a_retry_counts_once_and_undo_names_its_step(serve, synced, kgt):
    def post(route, **body):
        return requests.post(f"{serve}/api/{synced}/{route}", json=body | {"author": "Ann"}).json()

    merge = [{"word1": "cash", "word2": "money", "decision": "merge"}]
    assert post("decisions", decisions=merge, step="a") == post(
        "decisions", decisions=merge, step="a"
    )
    post("decisions", decisions=[{"word1": "zinc", "word2": "pear", "decision": "accept"}])
    assert post("undo", step="a")["changed"] and post("undo", step="a") == {"changed": 0}
    assert decisions(synced) == {("zinc", "pear", "accept", "Ann")}
    assert "'accept' on zinc / pear" in kgt("undo", "--author", "Ann", "-t", synced).err


def test_two_editors_get_different_rows_and_none_is_overruled_unseen(page, other, suggestive):
    claims = []
    for own, name in ((page, "Ann"), (other, "Bo")):
        own.goto(f"/#/{suggestive}/export")
        sign(own, name)
        own.get_by_role("link", name="Review", exact=True).click()
        expect(own.locator(".claim a")).to_have_count(2)
        claims.append(own.locator(".claim a").all_inner_texts())
    assert claims[0] != claims[1]
    page.reload()
    expect(page.locator(".claim a")).to_have_text(claims[0])
    for own in (page, other):
        own.goto(f"/#/{suggestive}/term?word=violin")
    press(page.locator(".related"), "Accept “piano”")
    expect(page.locator("#notice")).to_contain_text("violin – piano: related")
    for choice, left in (("Keep theirs", "Ann"), ("Replace it with mine", "Bo")):
        press(other.locator(".related"), "Reject “piano”")
        expect(other.locator("dialog")).to_contain_text(
            re.compile("Ann, .*violin – piano: related")
        )
        press(other, choice)
        expect(other.locator("#notice")).to_contain_text("stands" if left == "Ann" else "Saved")
        assert [d[3] for d in decisions(suggestive)] == [left]
    expect(other.locator(".role.denied")).to_contain_text("piano")


def test_agreeing_editors_each_keep_their_own_step(synced):
    with Thesaurus.open(synced, author="Ann") as ann, Thesaurus.open(synced, author="Bo") as bo:
        bo.accept("pear", "drum")
        for editor in (ann, bo):
            assert editor.decide([("zinc", "iron", "synonym")], seen=[]) == 1
        for editor, left in ((bo, "Ann"), (ann, "Bo")):
            editor.undo()
            assert {(d.word1, d.by) for d in bo.decisions()} == {("zinc", left), ("pear", "Bo")}
            bo.decide([("zinc", "iron", "synonym")])
        bo.undo()
        assert [d.word1 for d in bo.decisions()] == ["pear"]


def test_a_tab_keeps_its_name_and_undoes_its_own_step(page, suggestive):
    page.goto(f"/#/{suggestive}/review")
    sign(page, "Ann")
    with page.context.expect_page() as opened:
        page.evaluate("window.open(location.href, '_blank', 'noopener')")
    tab = opened.value
    sign(tab, "Bo")
    page.reload()
    expect(page.locator("#bar .author")).to_have_text("Ann")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/decisions", lose_the_reply, times=1)
    expect(page.locator(".claim a")).to_have_count(2)
    page.keyboard.press("a")
    expect(page.locator(".queue .badge.good")).to_have_count(1)
    with Thesaurus.open(suggestive, author="Ann") as ann:
        assert len(ann.steps()) == 1
        ann.accept("bank", "drum")
        ann.accept("boat", "cello")
    page.keyboard.press("u")
    expect(page.locator(".queue .badge")).to_have_count(0)
    assert {d[0] for d in decisions(suggestive)} == {"bank", "boat"}
    page.locator("#bar").get_by_role("button", name="Undo").dblclick(delay=100)
    expect(page.locator("#notice")).to_contain_text("Taken back. boat – cello")
    assert {d[0] for d in decisions(suggestive)} == {"bank"}
    press(page, "Redo")
    expect(page.locator("#notice")).to_contain_text("Saved. boat – cello")


def test_review_keeps_its_place_and_agrees_with_the_store(page, suggestive):
    page.goto(f"/#/{suggestive}/review")
    expect(page.locator(".lead")).to_contain_text(re.compile(r"\d+ still need a parent"))
    for key, shown in (("x", "unrelated"), ("k", "unrelated"), ("r", "not ")):
        page.keyboard.press(key)
        expect(page.locator(".detail[aria-busy]")).to_have_count(0)
        expect(page.locator(".queue .badge")).to_contain_text(shown)
    assert [d[2][:4] for d in decisions(suggestive)] == ["not "]
    second = page.locator(".claim a").all_inner_texts()
    page.locator(".claim a").first.click()
    expect(page.locator("h1")).to_have_text(second[0])
    page.go_back()
    expect(page.locator(".claim a")).to_have_text(second)
    for place in (1, 2):
        page.locator(".queue input").nth(place).check()
    press(page, "Reject")
    expect(page.locator(".queue .badge.bad")).to_have_count(3)
    page.keyboard.press("u")
    expect(page.locator(".queue .badge.bad")).to_have_count(1)


def test_decisions_are_found_and_changed_in_place(page, synced):
    with Thesaurus.open(synced, author="Ann") as ann:
        ann.decide(
            [("zinc", "iron", "synonym"), ("pear", "plum", "reject"), ("drum", "ore", "accept")]
        )
        ann.remove_term("drum")
    page.goto(f"/#/{synced}/decisions")
    rows = page.locator(".journal tbody tr")
    page.get_by_label("Find a word").fill("ZIN")
    expect(rows).to_have_count(1)
    rows.get_by_label("Decision").select_option("not synonym")
    expect(rows).to_contain_text("editor")
    page.get_by_label("Find a word").fill("")
    page.get_by_label("Kind").select_option("accept")
    press(rows, "Clear")
    expect(page.locator(".empty")).to_be_visible()
    assert {d[2] for d in decisions(synced)} == {"not synonym", "reject", "remove"}


def test_a_concept_is_defined_labelled_and_placed(page, suggestive, database):
    page.goto(f"/#/{suggestive}/term?word=violin")
    press(page.locator(".concept"), "Edit")
    page.locator("dialog textarea").fill("A bowed instrument @home")
    press(page, "Save")
    expect(page.locator(".definition")).to_have_text("A bowed instrument @home")
    press(page, "Add a label")
    page.get_by_label("Label", exact=True).fill("バイオリン")
    page.get_by_label("Language").fill("ja")
    press(page, "Save")
    expect(page.locator(".labels")).to_contain_text("バイオリン")
    press(page.locator(".concept"), "Move")
    page.locator("dialog input").fill("string instrument")
    page.keyboard.press("Enter")
    press(page, "Add it")
    expect(page.locator(".concept .trail")).to_contain_text("string instrument")

    page.locator(".concept .trail a").first.click()
    twig = page.locator(".twig").filter(has=page.get_by_role("link", name="violin", exact=True))
    piano = page.locator(".twig").filter(has=page.get_by_role("link", name="piano", exact=True))
    expect(twig).to_be_visible()
    page.evaluate("location.hash = location.hash.replace('violin', 'piano')")
    expect(piano).to_have_attribute("aria-current", "true")
    piano.drag_to(twig)
    expect(page.locator("#notice")).to_contain_text("Saved. piano")
    assert ("piano", "violin", "broader", "editor") in decisions(suggestive)

    with Thesaurus.open(suggestive) as source:
        wanted = next(row for row in source.hierarchy() if row.standing == "suggested")
    page.goto(f"/#/{suggestive}/hierarchy?word={wanted.parent}")
    page.locator(".twig[aria-current]").get_by_role("button", name="Accept the branch").click()
    expect(page.locator("#notice")).to_contain_text(f"{wanted.parent}: broader")
    assert (wanted.word, wanted.parent, "broader", "editor") in decisions(suggestive)
    assert query(
        database, "MATCH (w {thesaurus: $t, text: 'violin'}) RETURN w.definition", t=suggestive
    )


def test_a_search_shows_what_a_decision_changes_and_exports_what_they_leave_out(page, synced):
    page.goto(f"/#/{synced}/search")
    page.get_by_label("A question").fill("violin")
    page.keyboard.press("Enter")
    expect(page.locator(".passage").first).to_contain_text("violin")
    with Thesaurus.open(synced) as source:
        source.decide([("violin", "zinc", "synonym"), ("no", "", "add"), ("no", "pear", "synonym")])
    page.keyboard.press("Tab")
    press(page, "Ask")
    expect(page.locator(".additions li", has_text="zinc")).to_contain_text("new")
    page.get_by_role("link", name="Export").click()
    assert b"violin" in downloaded(page, page.locator(".solr"), "Download")
    expect(page.locator(".solr .warning")).to_contain_text("No rules for")


def test_the_network_of_a_subset_is_connected_and_clustered(page, themes, kgt, tmp_path):
    with Thesaurus.open(themes) as source:
        whole, part = source.network(45, "count"), source.network(where={"category": "fruit"})
    fruits = {node.word for node in part.nodes}
    assert fruits == {word for link in part.links for word in (link.word1, link.word2)} > {"pear"}
    assert "zinc" not in fruits and not any({"zinc", "pear"} <= {*g.words} for g in whole.groups)
    kgt("map", "--where", "category=fruit", "--by", "count", "-o", tmp_path / "m.svg", "-t", themes)
    assert "pear" in (svg := (tmp_path / "m.svg").read_text()) and "zinc" not in svg
    page.goto(f"/#/{themes}/figure")
    page.get_by_label("Only documents").fill("category")
    page.get_by_label("has the value").fill("fruit")
    press(page, "Draw")
    expect(page.locator(".canvas [data-word]")).to_have_count(len(fruits))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://terms.example.org:8443"}, 200),
        ({"Origin": "https://terms.example.org:8443", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://terms.example.org:9000", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "https://other.example.org"}, 403),
    ],
)
def test_a_proxy_may_drop_the_port(database, themes, headers, status):
    from test_service import BEARER, TOKEN, Access, served

    with served(database, Access.on("127.0.0.1", TOKEN, hosts=["terms.example.org"])) as url:
        sent = BEARER | headers | {"Host": "terms.example.org"}
        reply = requests.post(f"{url}/api/{themes}/annotate", json={"text": "zinc"}, headers=sent)
    assert reply.status_code == status


def test_no_row_is_skipped_when_another_editor_decides(page, suggestive):
    small = page.request.get("/static/queue.js").text().replace("PAGE = 30", "PAGE = 2")
    page.route(
        "**/queue.js", lambda route: route.fulfill(body=small, content_type="text/javascript")
    )
    page.goto(f"/#/{suggestive}/review")
    expect(page.locator(".queue li")).to_have_count(2)
    with Thesaurus.open(suggestive, author="Bo") as bo:
        bo.decide([(*row.words, f"not {row.relation}") for row in bo.suggestions()[:2]])
        third = bo.suggestions()[0]
    for _ in range(2):
        page.keyboard.press("j")
        expect(page.locator(".detail[aria-busy]")).to_have_count(0)
    expect(page.locator(".claim a")).to_have_text([*third.words])


def test_a_new_tab_gets_the_token_from_an_open_one(browser, database, themes):
    from test_service import TOKEN, Access, served

    with served(database, Access.on("127.0.0.1", TOKEN)) as url, browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        first.goto(f"{url}/#/{themes}/term?word=violin")
        first.locator("main input").fill(TOKEN)
        first.keyboard.press("Enter")
        expect(first.locator("h1")).to_have_text("violin")
        second.goto(f"{url}/#/{themes}/term?word=zinc")
        expect(second.locator("h1")).to_have_text("zinc")
        assert TOKEN not in second.evaluate("JSON.stringify(localStorage)")


def test_evidence_is_in_plain_words_and_a_phone_can_read_the_graph(page, themes):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"/#/{themes}/term?word=violin")
    label = page.locator(".canvas [data-word=piano] text").first
    assert label.bounding_box()["height"] >= 11
    page.get_by_role("button", name="Why “piano”?").last.click()
    expect(page.locator("dialog")).to_contain_text("more often than by chance")
    assert "_" not in "".join(page.locator(".contexts li").all_inner_texts())
    for control in page.locator("dialog footer button").all():
        assert (box := control.bounding_box())["x"] >= 0 and box["x"] + box["width"] <= 375


def test_an_offline_map_marks_its_dead_ends_and_finds_forms(browser, kgt, name, tmp_path):
    path = write_corpus(tmp_path / "c.jsonl")
    path.write_text(path.read_text() + '{"text": "The pianos are near the violins. No pianos."}\n')
    kgt("sync", "corpus", path, "-t", name)
    kgt("map", "violin", "-n", 10, "--pictures", 2, "-o", tmp_path / "m.html", "-t", name)
    with browser.new_page() as page:
        page.goto((tmp_path / "m.html").as_uri())
        expect(page.locator(".kgt-word:not(.kgt-end)")).to_have_count(3)
        page.locator("#find").fill("pianos")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("word=piano$"))


def test_downloaded_rules_with_a_merged_term_fire_in_a_real_engine(page, synced, opensearch):
    page.goto(f"/#/{synced}/term?word=cash")
    press(page, "Merge")
    submit(page, "money")
    page.get_by_role("link", name="Export").click()
    settings, url = (
        downloaded(page, page.locator(".opensearch"), "Download"),
        f"{opensearch[0]}/{synced}",
    )
    requests.put(url, settings, headers={"Content-Type": "application/json"}).raise_for_status()
    requests.put(f"{url}/_doc/1?refresh=true", json={"text": "Pay in cash."}).raise_for_status()
    found = requests.post(f"{url}/_count", json={"query": {"match": {"text": "money"}}})
    assert found.json()["count"] == 1


def test_reasons_and_refusals_are_in_japanese_too(page, suggestive):
    page.goto(f"/#/{suggestive}/term?word=zinc")
    press(page, "日本語")
    with Thesaurus.open(suggestive) as source:
        reasons = [row.reason.partition(": “")[0] for row in source.relations()]
    script = "async (all) => all.map((await import('./static/phrases.js')).worded)"
    said = [re.sub("「.*?」", "", reason) for reason in page.evaluate(script, reasons)]
    assert said and not [reason for reason in said if re.search("[a-z]{3}", reason)]
    press(page, "表記を変更")
    page.locator("dialog input").fill("piano")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .fault")).to_contain_text("統合してください")


def test_two_browsers_agree_on_a_pair_and_differ_on_a_name(page, other, synced):
    for own, name in ((page, "Ann"), (other, "Bo")):
        own.goto(f"/#/{synced}/term?word=violin")
        sign(own, name)
        expect(own.locator(".related li").first).to_be_visible()
    for own in (page, other):
        press(own.locator(".related"), "Accept “piano”")
        expect(own.locator("#notice")).to_contain_text("Saved")
    for own, left in ((page, ["Bo"]), (other, [])):
        press(own.locator("#bar"), "Undo")
        expect(own.locator("#notice")).to_contain_text("Taken back. violin – piano")
        assert [d[3] for d in decisions(synced)] == left
    for own in (page, other):
        own.locator(".facts a").click()
        press(own, "Name this group")
    submit(page, "Strings")
    other.locator("dialog input").fill("Music")
    other.keyboard.press("Enter")
    expect(other.locator(".conflicts")).to_contain_text(re.compile("Ann, .*Strings"))
