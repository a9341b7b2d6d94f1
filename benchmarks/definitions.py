"""What `kgt definitions` prints for the terms that DEFT's textbooks define, and for two manuals.

A sentence is right if it holds 70% of the lemmas of the gold's phrase. The baseline is the first
sentence that names the term.
"""

import csv
import gzip
import json
import re
from collections import defaultdict

from common import DATA, Row, kgt, report, server
from fit_termhood import comparable
from selectolax.lexbor import LexborHTMLParser
from term_lists import MANUALS

from kg_thesaurus.text.sentences import split_sentences

BOOKS = ("physics", "psychology", "government")
GLOSSARIES = {  # each manual's folder, its glossary, and the entries there
    "GIMP": ("gimp/2.0/help/en", "glossary.html", "dt .glossterm"),
    "Git": ("doc/git-doc", "gitglossary.html", "dt.hdlist1"),
}


def lemmas(text: str) -> set[str]:
    return set(comparable(re.findall(r"\w+", text)))


def printed(name: str, *source: object) -> dict[str, Row]:
    kgt("sync", "corpus", *source, "-t", name)
    rows = kgt("definitions", "-t", name).rows
    return dict(zip(comparable(row["word"] for row in rows), rows, strict=True))


def textbook_row(book: str) -> Row:
    folder, gold, terms = DATA / "definitions" / f"en_deft_{book}", defaultdict(list), {}
    with (folder / "definitions.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            terms[key := comparable([row["term"]])[0]] = row["term"].lower()
            gold[key].append(lemmas(row["definition"]))
    with gzip.open(folder / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        sentences = [s for line in lines for s in split_sentences(json.loads(line)["text"])]

    def is_right(key: str, text: str) -> bool:
        return any(len(own & lemmas(text)) >= 0.7 * len(own) for own in gold[key])

    found = printed(book, folder / "docs.jsonl.gz")
    right = {key: is_right(key, found[key]["definition"]) for key in gold if key in found}
    first = {key: next((s for s in sentences if terms[key] in s.lower()), "") for key in gold}
    sure = [is_so for key, is_so in right.items() if found[key]["sure"]]
    return {
        "book": book,
        "precision": sum(right.values()) / len(right),
        "recall": sum(right.values()) / len(gold),
        "F1": 2 * sum(right.values()) / (len(right) + len(gold)),
        "sure, right": f"{sum(sure)} of {len(sure)}",
        "first sentence": sum(is_right(*item) for item in first.items()) / len(gold),
    }


def manual_row(name: str) -> Row:
    folder, page, selector = GLOSSARIES[name]
    entries = LexborHTMLParser((MANUALS / folder / page).read_text()).css(selector)
    gold = set(comparable(" ".join(entry.text().split()).partition(" (")[0] for entry in entries))
    found = printed(name, MANUALS / folder, "--exclude", "*.txt")
    best = comparable(row["word"] for row in kgt("terms", "-t", name, "-n", 500).rows)
    return {
        "manual": name,
        "glossary": f"{len(gold & found.keys())} of {len(gold)}",
        "of the best 500": sum(key in found for key in best),
    }


if __name__ == "__main__":
    with server():
        report("Textbooks", list(map(textbook_row, BOOKS)))
        report("Manuals", list(map(manual_row, GLOSSARIES)))
