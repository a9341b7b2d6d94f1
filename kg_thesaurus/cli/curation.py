"""The commands that store an editor's decisions."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import kg_thesaurus as kgt
from kg_thesaurus.cli import output
from kg_thesaurus.cli.shared import Author, Encoding, Json, Name, Word, Yes, opened
from kg_thesaurus.errors import UsageError

app = Typer()
term = Typer(
    help="Decide on terms and their concepts. It outlives every sync.", no_args_is_help=True
)
Pair = Annotated[list[str] | None, Argument(metavar="[A B]", help="Two words.")]
Terms = Annotated[list[str], Argument(metavar="TERM...", help="Put a phrase in quotes.")]
Subject = Annotated[str, Argument(help="A term of the concept, or its URI.")]
Language = Annotated[str | None, Option(metavar="TAG", help="Default: the thesaurus's.")]
Remove = Annotated[bool, Option("--remove", help="Take this away instead.")]
Sheet = Annotated[
    Path | None,
    Option("--file", metavar="FILE", help="A sheet of word1 and word2. A decision column wins."),
]
Relation = Annotated[
    str | None,
    Option(
        "--as",
        metavar="RELATION",
        help="related, synonym, opposite; or broader, narrower (B is); or abbreviation, "
        "variant (A is).",
    ),
]


@app.command()
def accept(
    words: Pair = None,
    relation: Relation = None,
    synonym: Annotated[bool, Option("--synonym", help="The same as --as synonym.")] = False,
    file: Sheet = None,
    author: Author = None,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Put two words at the top of each other's lists. This outlives every sync.

    Example: kgt accept oak tree --as broader
    """
    from kg_thesaurus.curation import editor

    if synonym and relation not in (None, "synonym"):
        raise UsageError("Give either --synonym or --as.")
    label = editor.label_of(True, "synonym" if synonym else relation)
    store(thesaurus, author, json, _on_pairs(words, file, label), yes=yes)


@app.command()
def reject(
    words: Pair = None,
    relation: Relation = None,
    file: Sheet = None,
    author: Author = None,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Take two words out of each other's lists or, with --as, deny only that relation."""
    from kg_thesaurus.curation import editor

    store(
        thesaurus, author, json, _on_pairs(words, file, editor.label_of(False, relation)), yes=yes
    )


@app.command()
def review(
    file: Annotated[Path, Argument(help="A sheet from `kgt export review`, with decisions.")],
    encoding: Encoding = None,
    author: Author = None,
    thesaurus: Name = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Store the decisions in a sheet, on pairs, terms and communities."""
    store(thesaurus, author, json, lambda source: source.review(file, encoding=encoding), yes=yes)


@app.command("import")
def import_(
    file: Annotated[
        Path, Argument(help="A Solr synonyms file, or SKOS (.ttl, .rdf and the like).")
    ],
    encoding: Encoding = None,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Store another thesaurus whole, adding the terms that it needs."""
    store(thesaurus, author, json, lambda source: source.import_vocabulary(file, encoding=encoding))


@app.command()
def undo(
    words: Pair = None,
    models: Annotated[
        bool, Option("--models", help="Instead, all that language models have decided.")
    ] = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Take back your last step of curation; or, given two words, the decision on them."""
    if words and models:
        raise UsageError("Give either two words or --models.")

    def take_back(source: "kgt.Thesaurus") -> int:
        last = [] if models else source.steps(1)
        changed = source.undo(*(one.step for one in last), models=models)
        for word, other, decision in last[0].decisions[:10] if last else ():
            output.note(f"Taken back: '{decision}' on {' / '.join(filter(None, (word, other)))}")
        return changed

    work = _on_pairs(words, None, "clear") if words else take_back
    store(thesaurus, author, json, work, undoable=bool(words))


@app.command()
def decisions(
    models: Annotated[bool, Option("--models", help="Only those of language models.")] = False,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Every decision, with its author and time."""
    with opened(thesaurus) as source:
        output.show(source.decisions(models=models), json, empty="Nothing has been decided yet.")


@term.command()
def add(terms: Terms, author: Author = None, thesaurus: Name = None, json: Json = False) -> None:
    """Add terms, even ones that are not in the text. They stay however rare they are."""
    store(thesaurus, author, json, lambda source: source.add_term(*terms))


@term.command()
def remove(terms: Terms, author: Author = None, thesaurus: Name = None, json: Json = False) -> None:
    """Take terms out of the thesaurus. `kgt term add` brings one back."""
    store(thesaurus, author, json, lambda source: source.remove_term(*terms))


@term.command()
def rename(
    word: Word,
    text: Annotated[str, Argument(help="How to write it from now on.")],
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Show a term under another text. It keeps its URI and its decisions."""
    store(thesaurus, author, json, lambda source: source.rename_term(word, text))


@term.command()
def merge(
    word: Word,
    into: Annotated[str, Argument(help="The term that remains.")],
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Make one term a form of another, which takes over its decisions."""
    store(thesaurus, author, json, lambda source: source.merge_terms(word, into))


@term.command()
def split(terms: Terms, author: Author = None, thesaurus: Name = None, json: Json = False) -> None:
    """Take back a merge; or part one term from its synonyms, or two terms from each other."""
    store(thesaurus, author, json, lambda source: source.split_term(*terms))


@term.command()
def define(
    word: Subject,
    text: Annotated[str, Argument(help="An empty one says that it has none.")],
    language: Language = None,
    remove: Remove = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Define a concept, in place of any definition from the text."""
    store(
        thesaurus,
        author,
        json,
        lambda t: t.define_term(word, text, language=language, remove=remove),
    )


@term.command()
def note(
    word: Subject,
    text: Annotated[str, Argument(help="How the concept is to be used.")],
    language: Language = None,
    remove: Remove = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Add a scope note to a concept."""
    store(
        thesaurus, author, json, lambda t: t.note_term(word, text, language=language, remove=remove)
    )


@term.command()
def label(
    word: Subject,
    text: Annotated[str, Argument(help="The first in another language is preferred there.")],
    language: Language = None,
    remove: Remove = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Give a concept another label.

    Example: kgt term label layer レイヤー --language ja
    """
    store(
        thesaurus,
        author,
        json,
        lambda t: t.label_term(word, text, language=language, remove=remove),
    )


@term.command()
def match(
    word: Subject,
    uri: Annotated[str, Argument(help="Of a concept in another vocabulary.")],
    kind: Annotated[
        str, Option("--as", metavar="KIND", help="Or close, broad, narrow, related.")
    ] = "exact",
    remove: Remove = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Link a concept to one in another vocabulary."""
    store(thesaurus, author, json, lambda t: t.match_term(word, uri, kind=kind, remove=remove))


@term.command()
def deprecate(
    word: Subject,
    replacement: Annotated[str | None, Argument(help="The term to use instead.")] = None,
    remove: Remove = False,
    author: Author = None,
    thesaurus: Name = None,
    json: Json = False,
) -> None:
    """Mark a concept as no longer to be used. It keeps its URI."""
    store(thesaurus, author, json, lambda t: t.deprecate_term(word, replacement, remove=remove))


def store(
    name: str | None,
    author: str | None,
    as_json: bool,
    work: Callable[["kgt.Thesaurus"], int],
    *,
    yes: bool = False,
    undoable: bool = True,
) -> None:
    """Run one step of curation, and say how much it changed."""
    with opened(name, author, yes=yes) as source:
        changed = work(source)
    if as_json:
        output.show([{"thesaurus": source.name, "changed": changed}], as_json)
    else:
        output.say(f"Changes in '{source.name}', in {source.database.place}: {changed:,}.")
    if changed and undoable:
        output.note("`kgt undo` takes this back. The next sync updates the communities.")


def _on_pairs(
    words: list[str] | None, file: Path | None, label: str
) -> Callable[["kgt.Thesaurus"], int]:
    if len(words or ()) != (0 if file else 2):
        raise UsageError("Give two words, or a file. Put a phrase in quotes.")
    if words:
        return lambda source: source.decide([(words[0], words[1], label)])
    return lambda source: source.review(file or "", default=label)
