"""Find the documents that later versions of themselves replace, and tell the user."""

import json
from collections import defaultdict
from collections.abc import Sequence

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.listings import Listing
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.sources.batches import BY_ID, Batch, Identities, in_force, removal_of
from kg_thesaurus.sources.inputs import enumeration

MANY_ROWS = 20  # from which ids that merely number the rows are worth a question


def replaced(
    followed: Sequence[tuple[str, Listing]],
    kept: KeptDocuments,
    new: Sequence[Batch],
    progress: Progress,
) -> list[int]:
    """The places of the followed files' documents, end to end, that a kept version replaces.

    Those that were removed are among them. It also says what the `new` batches replace, be it
    followed or kept.
    """
    batches, removed = kept.ledger.batches, set(kept.ledger.removed)
    if not (batches or removed):
        return []
    identities = in_force(kept.documents.values(), batches).keys()
    places, contents, start = [], defaultdict(set), 0
    for file, listing in followed:
        own = Identities()
        for document, key in listing.documents():
            identity, content = own.of(document, key)
            if identity in identities:
                contents[identity].add(content)
            if identity in identities or removal_of(file, document, key) in removed:
                places.append(start)
            start += 1
    for batch in new:
        documents = kept.documents.values()
        earlier = in_force(documents, batches[: batches.index(batch)])
        changed = {
            identity: {d.content for d in own}
            != (
                {d.content for d in earlier[identity][1]}
                if identity in earlier
                else contents[identity]
            )
            for identity, (_, own) in in_force(documents, [batch]).items()
            if identity.startswith(BY_ID) and (identity in earlier or identity in contents)
        }
        ids = [d.identity for d in documents if batch.key in d.batches]
        _report(batch, ids, changed, progress)
    return places


def _report(batch: Batch, ids: list[str], changed: dict[str, bool], progress: Progress) -> None:
    """`changed` says, for each of the batch's ids that was there before, whether it differs."""
    if not (names := sorted(json.loads(i.removeprefix(BY_ID)) for i in changed if changed[i])):
        return
    numberings = ({f'{BY_ID}"{n + first}"' for n in range(len(ids))} for first in (0, 1))
    if len(names) == len(changed) >= MANY_ROWS and set(ids) in numberings:
        progress.confirm(
            f"The ids in '{batch.name}' just number its rows, and {len(names):,} earlier documents "
            "have the same ids with other text. They would be replaced. To keep both, give the new "
            "ones other ids, or none."
        )
    progress.note(
        f"'{batch.name}' replaces the earlier documents with these ids: {enumeration(names, 10)}"
    )
