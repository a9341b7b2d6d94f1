"""kgt's edge writer against batched UNWIND ... MERGE: the same edges and values, on one server."""

import peers
from common import corpus, kgt, report, server, warm_up

from kg_thesaurus import Thesaurus
from kg_thesaurus.graph.connection import Database


def main() -> None:
    rows = []
    with server():
        with Database.connect() as database:
            peers.warm_up(database)
        warm_up()
        for name in ("en_bbc", "en_20newsgroups"):
            summary = kgt("sync", "corpus", corpus(name), "-t", f"load-{name}").rows[0]
            with Thesaurus.open(summary["thesaurus"]) as source:
                texts = source.corpus_view().texts
                values = ("score", "chi2", "count", "similarity", "sense")
                edges = [
                    {
                        "a": word,
                        "b": r.word,
                        "values": {"rank": n, **{v: getattr(r, v) for v in values}},
                    }
                    for word, items in source.related_many(texts, 999).items()
                    for n, r in enumerate(items, 1)
                ]
                words = [{"text": text} for text in texts]
                theirs = peers.merge_load(source.database, f"load {name}", words, edges)[1]
            ours = summary["seconds"]["Writing edges"]
            rates = {"kgt edges/s": len(edges) / ours, "MERGE edges/s": len(edges) / theirs}
            rows.append({"corpus": name, "edges": len(edges), **rates, "times": theirs / ours})
    report("Loading edges", rows)


if __name__ == "__main__":
    main()
