"""Bibliographic exports: RIS, PubMed's own format, and Web of Science's plain text."""

import re
from collections.abc import Iterator
from typing import Any

_SECTION_LABEL = re.compile(r"(?:^|(?<=[.?!)] ))[A-Z][A-Z ,/&-]{2,40}: ")  # METHODS:
_TAGS = {
    **dict.fromkeys(("TI", "T1", "BTI"), "title"),
    **dict.fromkeys(("AB", "N2"), "abstract"),
    **dict.fromkeys(("PY", "Y1", "DP"), "year"),
    **dict.fromkeys(("JO", "JF", "T2", "JT", "SO"), "journal"),
    **dict.fromkeys(("KW", "OT", "DE"), "keywords"),
    "PMID": "id",
    "DO": "doi",
    "DI": "doi",
    "TY": "type",
    "PT": "type",
    "UK": "other",
}


def references(source: str) -> Iterator[dict[str, Any]]:
    """Each reference's title and abstract, and any id, year, journal and keywords that it has."""
    import rispy

    class PubMedParser(rispy.RisParser):
        START_TAG = "PMID"

        def parse_line(self, line: str) -> tuple[str | None, str]:
            if not line.strip():
                return self.END_TAG, ""
            is_tagged = line[4:5] == "-" and line[0] != " "
            return (line[:4].strip(), line[6:].strip()) if is_tagged else (None, line.strip())

    source = source.lstrip().replace("\xa0", " ")
    parser = {"PMID": PubMedParser, "FN C": rispy.WokParser, "FN T": rispy.WokParser}.get(
        source[:4], rispy.RisParser
    )
    options = {"mapping": _TAGS, "list_tags": ["KW", "OT", "DE"], "skip_unknown_tags": True}
    found = rispy.loads(source + "\n\n", implementation=parser, **options)
    if source and not found:
        raise ValueError("it has no whole reference")
    for reference in found:
        reference["abstract"] = _SECTION_LABEL.sub("", reference.get("abstract", ""))
        reference["year"] = reference.get("year", "")[:4]
        yield reference
