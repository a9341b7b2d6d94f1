"""Share the review queue among the editors who are working on it."""

import time
from collections.abc import Sequence

from kg_thesaurus.relations.relation import Relation

HELD_SECONDS = 600  # after which the rows that an editor was given go to others again


class Reviewers:
    """Remembers who was given which rows of one thesaurus's queue."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str, str], tuple[str, float]] = {}

    def share(self, queue: Sequence[Relation], reviewer: str, n: int) -> list[Relation]:
        """The first `n` rows that nobody else has. After those come others', from the end."""
        now = time.monotonic()
        self._given = {key: own for key, own in self._given.items() if own[1] > now}
        free, theirs = list[Relation](), list[Relation]()
        for row in queue:
            if len(free) == n:
                break
            key = row.word1, row.word2, row.relation
            if self._given.get(key, (reviewer,))[0] == reviewer:
                self._given[key] = reviewer, now + HELD_SECONDS
                free.append(row)
            else:
                theirs.append(row)
        return [*free, *reversed(theirs)][:n]
