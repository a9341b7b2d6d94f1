"""Write kg_thesaurus/text/english/given_names.txt: python scripts/collect_given_names.py

A given name is a word that opens the name in biographies of Simple English Wikipedia, and is
not far more often something else.
"""

import gzip
import json
import re
from collections import Counter

from term_lists import DATA, ROOT

OPENING = re.compile(
    r"(?m)^(?:Sir |Dame )?([A-Z][a-zà-ÿ]+) [A-Z][^.()\n]{1,50} \((?:born|[^()]*\d{4} ?[-–])"
)

if __name__ == "__main__":
    with gzip.open(DATA / "corpora" / "en_simplewiki.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    counts = Counter(found[1] for text in texts if (found := OPENING.search(text, 0, 400)))
    small = Counter(word for text in texts for word in re.findall(r"\b[a-z]+\b", text[:1000]))
    usual = Counter(word for text in texts for word in re.findall(r"\b[A-Z]\w+", text[:400]))
    names = sorted(
        n for n, count in counts.items() if small[n.lower()] < 3 * count and usual[n] < 60 * count
    )
    path = ROOT / "kg_thesaurus" / "text" / "english" / "given_names.txt"
    path.write_text("\n".join(names) + "\n", encoding="utf-8")
