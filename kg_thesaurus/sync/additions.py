"""Take new documents into those that a thesaurus keeps: from added paths, pipes and programs."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from kg_thesaurus.cache.stage_keys import TERMS
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.batches import Batch, KeptDocument, in_force, removal_of
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import MANY_DOCUMENTS, Reading
from kg_thesaurus.sources.readers.by_format import read_documents
from kg_thesaurus.sync.session import Session
from kg_thesaurus.text.sentences import split_sentences

REVISED_SHARE = 0.5  # a file in a folder that has over this much of its earlier text is a revision


class Additions:
    """The batches that one sync brings. `lists` are the paths of word lists."""

    def __init__(self, session: Session, lists: Sequence[str], *, skip_unreadable: bool) -> None:
        self.session = session
        self.kept = session.kept
        self.lists = lists
        self.skip = skip_unreadable
        self.batches: list[Batch] = []

    def of_documents(self, documents: Iterable[Document], origin: str, *, added: bool) -> None:
        """Keep what a pipe or a program gives."""
        before = list(self.kept.ledger.batches)
        with self.session.progress.stage("Reading the documents"):
            received = self.kept.receive(documents)
        if not received:
            self.session.progress.note("The new documents have no text, so none is added.")
            return
        self.batches.append(self.kept.add_batch(received, origin, is_path=False, added=added))
        if added and self.batches[-1] in before:
            self.session.progress.note("These documents were added before, and count only once.")

    def of_pipes(
        self, pipes: Sequence[str | Path], reading: Reading, *, added: bool, alone: bool = True
    ) -> list[str]:
        """Keep what pipes give. Gives the sources that they stand for."""
        if not pipes:
            return []
        progress = self.session.progress
        with inputs.open_inputs(pipes, reading, progress, alone=alone) as files:
            for file in files:
                if not reading.encoding:
                    inputs.note_encodings({file.path: file.name}, progress)
                self.of_documents(_piped(file, reading), file.name, added=added)
            return list(inputs.sources(pipes, files))

    def of_path(
        self,
        path: str,
        reading: Reading,
        *,
        named: bool,
        followed: Sequence[str] = (),
        even_removed: bool = False,
    ) -> None:
        """Keep what is new in a file or folder. One that was added earlier need not be there.

        If the user has not `named` it this time, only the files that have changed are read.
        `followed` has the paths that the last sync followed. A document that was removed stays
        out, unless it is asked for `even_removed`.
        """
        if not (named or os.path.exists(path)):
            return
        ledger, progress = self.kept.ledger, self.session.progress
        is_new = path not in ledger.paths
        digests = ledger.paths.get(path, {}).get("files", {})
        with inputs.open_inputs(
            [path], reading, progress, self.lists, alone=is_new, may_be_empty=not is_new
        ) as found:
            files = [file for file in found if named or digests.get(file.name) != file.digest]
        received = self._read(files, reading, even_removed) if files else {}
        if is_new and any(
            Path(path).is_relative_to(p) or Path(p).is_relative_to(path) for p in followed
        ):
            self._keep_what_was_followed(path, received)
        digests = digests | {file.name: file.digest for file in files if file.name in received}
        ledger.paths[path] = {"reading": vars(reading), "files": digests}
        whole = {f.name for f in files if reading.format_of(f.path) not in MANY_DOCUMENTS}
        if received and (new := self._changes(path, received, whole)):
            self.batches.append(self.kept.add_batch(new, path, is_path=True, added=True))
        elif named:
            progress.note(f"{path} has no document that was not added before.")

    def _read(
        self, files: Sequence[inputs.InputFile], reading: Reading, even_removed: bool
    ) -> dict[str, list[KeptDocument]]:
        """The documents of each file that can be read."""
        progress, received, failures = self.session.progress, {}, []
        with progress.stage("Reading the documents", len(files)) as advance:
            for file in files:
                try:
                    documents = read_documents(file.path, reading)
                    if self.kept.ledger.removed:
                        documents = self._wanted(documents, file.name, even_removed)
                    received[file.name] = self.kept.receive(documents, file.name)
                except InputError as error:
                    failures.append(str(error))
                advance(1)
        inputs.report_failures(failures, progress, skip=self.skip, among=len(files))
        if not reading.encoding:
            inputs.note_encodings({f.path: f.name for f in files if f.name in received}, progress)
        return received

    def _wanted(
        self, documents: Iterable[Document], file: str, even_removed: bool
    ) -> Iterator[Document]:
        removed = set(self.kept.ledger.removed)
        for document in documents:
            name = removal_of(file, document)
            if name in removed and even_removed:
                removed.remove(name)
                self.kept.ledger.removed.remove(name)
            if name not in removed:
                yield document

    def _changes(
        self, path: str, received: dict[str, list[KeptDocument]], whole: Collection[str]
    ) -> list[KeptDocument]:
        """The documents that differ from the path's own last versions of them.

        So an old record in a growing file does not overrule a correction from elsewhere. The
        `whole` files are documents by themselves, and not lists of records.
        """
        own = [batch for batch in self.kept.ledger.batches if batch.path == path]
        last = in_force(self.kept.documents.values(), own)
        order = {batch.key: place for place, batch in enumerate(own)}
        by_place = {
            (document.file, document.place): document
            for _, documents in sorted(last.values(), key=lambda pair: order[pair[0].key])
            for document in documents
            if document.file in whole
        }
        versions: defaultdict[str, list[KeptDocument]] = defaultdict(list)
        for documents in received.values():
            for document in documents:
                earlier = by_place.get((document.file, document.place))
                if earlier and not document.batches and self._revises(document, earlier, path):
                    document.identity = earlier.identity
                versions[document.identity].append(document)
        return [
            document
            for identity, documents in versions.items()
            if identity not in last or _contents(documents) != _contents(last[identity][1])
            for document in documents
        ]

    def _revises(self, new: KeptDocument, earlier: KeptDocument, path: str) -> bool:
        """Whether a file's new text should replace its earlier text, and not be added beside it.

        It should if it has only grown or, for a file inside an added folder, if most of it is the
        same.
        """
        old, text = (Document.of_line(line).text for line in self.kept.lines([earlier, new]))
        before, after = set(split_sentences(old)), set(split_sentences(text))
        if before <= after or text.startswith(old.rstrip()):
            return True
        shared = sum(map(len, before & after)) / sum(map(len, before))
        return new.file != path and shared > REVISED_SHARE

    def _keep_what_was_followed(self, path: str, received: dict[str, list[KeptDocument]]) -> None:
        """When a followed path becomes an added one, keep the documents that have since left it.

        Their only copy is in the cache, with a sentence on each line.
        """
        from kg_thesaurus.corpus import model

        header, cache = self.session.header, self.session.cache
        known = self.kept.ledger.added_files
        if not (header.has_text and cache.has(header.build)):
            return
        corpus = model.Corpus.load(cache.open(header.build)[TERMS])
        gone: list[KeptDocument] = []
        for number, file in enumerate(corpus.files):
            if Path(file).is_relative_to(path) and file not in known:
                rows = (corpus.documents["file"] == number).nonzero()[0]
                present = set(self._sentences(received.get(file, ())))
                documents = (
                    document._replace(text=document.text.replace("\n", "\n\n"))
                    for document in corpus.read(rows[corpus.documents["number"][rows].argsort()])
                    if document.text not in present
                )
                gone += self.kept.receive(documents, file)
        if gone:
            self.kept.add_batch(gone, path, is_path=True, added=True)

    def _sentences(self, documents: Iterable[KeptDocument]) -> Iterator[str]:
        by_line = bool(self.session.header.remembered.get("tokenised"))
        for line in self.kept.lines(documents):
            yield "\n".join(split_sentences(Document.of_line(line).text, by_line=by_line))


def _contents(documents: Collection[KeptDocument]) -> set[str]:
    return {document.content for document in documents}


def _piped(file: inputs.InputFile, reading: Reading) -> Iterator[Document]:
    """A pipe's documents. An error names the pipe, and not its scratch file."""
    try:
        if file.size:
            yield from read_documents(file.path, reading)
    except InputError as error:
        message = str(error).replace(str(file.path), file.name)
        raise InputError(f"{message}\nNothing was changed.") from error
