"""Term extraction against C-value and YAKE, and how many of a field's known terms are found.

No weight was fitted on any of these. Both sides are lemmatised, and F1 is taken at as many terms as
the gold has. C-value ranks kgt's own noun candidates. GIMP's manual is Debian's gimp-help-en.
"""

import csv
import gzip
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import yake
from common import DATA, MANUAL, Row, kgt, report, server
from finder_inputs import analysed
from fit_termhood import comparable
from selectolax.lexbor import LexborHTMLParser
from term_lists import MANUALS

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

LEAST_USES = 10
SETS = ("en_acter_corp", "en_acter_equi", "en_acter_wind", "en_aclrdtec2")
GIMP = MANUALS / "gimp" / "2.0" / "help" / "en"
GIMP_LISTS = {"gimp-help-index.html": ".indexdiv dt:not(dd dt)", "glossary.html": "dt .glossterm"}


def scores(ranked: Iterable[str], gold: set[str]) -> tuple[float, float]:
    hits = [key in gold for key in dict.fromkeys(ranked)]
    return sum(hits[:500]) / 500, sum(hits[: len(gold)]) / len(gold)


def c_values(corpus: Corpus) -> np.ndarray:
    """Frantzi, Ananiadou and Mima (2000), with log2(length + 1) so that single words count."""
    words, holders = corpus.vocabulary, defaultdict(list)
    patterns = [tuple(parts or [word]) for word, parts in enumerate(words.parts)]
    for parts, count in zip(patterns, words.counts, strict=True):
        for low in range(len(parts)):
            for high in range(low + 1, len(parts) + (low > 0)):
                holders[parts[low:high]].append(count)
    nested = np.array([np.mean(holders.get(parts, [0])) for parts in patterns])
    values = np.log2([len(parts) + 1 for parts in patterns]) * (words.counts - nested)
    return np.where(corpus.pos[: corpus.size] <= PartOfSpeech.NAME, values, -1)


def ranking_rows(name: str) -> Iterable[Row]:
    path = DATA / "terms" / name / "docs.jsonl.gz"
    with path.with_name("terms.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        gold = set(comparable(row["term"] for row in rows))
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        text = "\n".join(json.loads(line)["text"] for line in lines)
    with tempfile.TemporaryDirectory() as folder:
        corpus = analysed(path, Path(folder), 1)
    by_c_value = np.argsort(-c_values(corpus), kind="stable")
    keywords = yake.KeywordExtractor(n=3, top=5000, dedupLim=1).extract_keywords(text)
    ranked = {
        "kgt": best_terms(name, len(gold) + 1000, path, "--min-count", 1),
        "C-value": [corpus.vocabulary.texts[word] for word in by_c_value],
        "YAKE": [word for word, _ in keywords],
    }
    for method, terms in ranked.items():
        precision, f1 = scores(comparable(terms), gold)
        yield {"set": name, "method": method, "precision at 500": precision, "F1": f1}


def best_terms(name: str, n: int, *source: object) -> list[str]:
    kgt("sync", "corpus", *source, "-t", name, "--encoder", "none")
    return [row["word"] for row in kgt("terms", "-t", name, "-n", n).rows]


def manual_rows() -> Iterable[Row]:
    """How many of the main entries of GIMP's index and glossary are among the best 1,000 terms."""
    index, glossary = (
        set(comparable(re.split(r",| \(", " ".join(entry.text().split()))[0] for entry in entries))
        for page, selector in GIMP_LISTS.items()
        for entries in [LexborHTMLParser((GIMP / page).read_text()).css(selector)]
    )
    without = [part for page in GIMP_LISTS for part in ("--exclude", page)]
    for name, gold, options in (("both", index | glossary, without), ("glossary", glossary, [])):
        found = gold.intersection(comparable(best_terms(name, 1000, GIMP, *options)))
        yield {"gold": name, "left out": bool(options), "entries": len(gold), "found": len(found)}


def coverage_row(name: str, path: Path, terms: Iterable[str]) -> Row:
    """The share of the multi-word `terms` that the text uses often, as written, that are words."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = analysed(path, Path(folder))
        text = "\n".join(d.text for d in corpus.read(np.arange(len(corpus.documents)))).lower()
    wanted = {tuple(term.lower().split()) for term in terms if " " in term}
    tokens = re.findall(r"\w+(?:[-']\w+)*|\S|\n", text)
    runs = (zip(*(tokens[i:] for i in range(n)), strict=False) for n in range(2, 7))
    counts = Counter(run for each in runs for run in each if run in wanted)
    used = [" ".join(run) for run, count in counts.items() if count >= LEAST_USES]
    known = set(comparable(form for forms in corpus.vocabulary.forms for form in forms))
    missing = [term for term, key in zip(used, comparable(used), strict=True) if key not in known]
    share = 1 - len(missing) / len(used)
    return {
        "names": name,
        "words": corpus.size,
        "used": len(used),
        "found": share,
        "missing": missing,
    }


def names_in(file: str) -> set[str]:
    with gzip.open(DATA / "domain" / file, "rt", encoding="utf-8") as lines:
        return {name for line in lines for name in line.split("\t")[:2]}


def main() -> None:
    if "coverage" not in sys.argv:
        with server():
            report("Ranking", [row for name in SETS for row in ranking_rows(name)])
            report("GIMP's manual", list(manual_rows()))
    entries = re.findall(r'class="glossterm">([^<(]+)', (MANUAL / "glossary.html").read_text())
    fields = [
        ("HPO", DATA / "domain" / "en_ohsumed.jsonl.gz", names_in("en_hpo.tsv.gz")),
        (
            "NASA",
            DATA / "retrieval/en_cranfield/docs.jsonl.gz",
            names_in("en_nasa_thesaurus.tsv.gz"),
        ),
        ("PostgreSQL", MANUAL, {" ".join(entry.split()) for entry in entries}),
    ]
    report("Coverage", [coverage_row(*field) for field in fields])


if __name__ == "__main__":
    main()
