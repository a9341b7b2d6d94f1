"""What a user can choose about an export."""

from dataclasses import dataclass

from kg_thesaurus.graph.fields import DECISION, SCORE, EdgeRow


@dataclass(frozen=True)
class ExportOptions:
    """The options of `kgt export`. Each format uses those that apply to it."""

    n: int | None = None  # related words for each word; by default, the format's own cap
    min_score: float | None = None  # by default, the format's own
    top: int | None = None  # only so many terms, by termhood
    pos: str | None = None  # only these parts of speech
    base_uri: str | None = None  # of SKOS concepts
    draft: bool = False  # in SKOS, also the topics and the suggested parents and definitions
    synonyms_path: str | None = None  # where OpenSearch finds the rules, if they are not inline

    def cut(self, items: list[EdgeRow], n: int | None = None, least: float = 0) -> list[EdgeRow]:
        """The head of a list. Accepted pairs are never cut."""
        n, least = self.n or n or len(items), least if self.min_score is None else self.min_score
        return [
            r for place, r in enumerate(items) if r[DECISION] or (place < n and r[SCORE] >= least)
        ]
