"""Merge one term into another, and split it off again.

The merged word's note records what it had, so that a split can give that back however many steps
and syncs have come between.
"""

from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph.decisions import Decision, pair_of
from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.edits import edit_of
from kg_thesaurus.graph.owned import key_of


def merge(step: EditStep, word: str, into: str) -> None:
    """`into` takes over the word's forms, count and decisions. On a pair, its own decision wins."""
    if word == into:
        return
    node, heir, had = step.node(word), step.node(into), []
    for pair, held in list(step.pairs.items()):
        if word in pair:
            other = pair[pair[0] == word]
            if moves := other != into and not step.pairs.get(pair_of(into, other)):
                step.pairs[pair_of(into, other)] = {
                    _moved(d, word, into): element for d, element in held.items()
                }
            had += [[moves, key_of(d.a), key_of(d.b), *d[2:]] for d in held]
            held.clear()
    brought = _merged_into(step, word)
    for earlier in brought:
        step.change(earlier, kgt_into=key_of(into))
    count = heir.get("count") and heir["count"] + (node.get("count") or 0)
    forms = list(dict.fromkeys(heir["forms"] + node["forms"]))
    step.note(into, "absorbed", forms=forms, count=count)
    record = {"decisions": had, "brought": list(map(key_of, brought))}
    step.note(word, "merged", record, retired=True, kgt_into=key_of(into))


def split(step: EditStep, word: str) -> None:
    """Make a merged word a term again, with its forms and the decisions that it had.

    One that has been changed since, on the term that took it over, stays with that term.
    """
    node, prefix = step.node(word), f"{step.name}/word/"
    if not node.get("kgt_into"):
        raise RefusedError(f"'{node.get('text', word)}' has just been split off.")
    if step.run("internal/by_text", thesaurus=step.name, words=[node["text"]]):
        raise RefusedError(f"Another term is now called '{node['text']}'. Rename that one first.")
    into, record = prefix + node["kgt_into"], edit_of(node)["merged"]
    heir = step.node(into)
    for moved, a, b, *rest in record.get("decisions", ()):
        decision = Decision(prefix + a, prefix + b, *rest)
        step.load(decision.pair)
        inherited = _moved(decision, word, into)
        held = step.pairs.get(inherited.pair, {}) if moved else {inherited: None}
        if inherited in held and all("text" in step.node(end) for end in decision.pair):
            step.pairs.setdefault(decision.pair, {})[decision] = held.pop(inherited)
    for earlier in _merged_into(step, into):
        if key_of(earlier) in record.get("brought", ()):
            step.change(earlier, kgt_into=key_of(word))
    step.forget(word, "merged", retired=None, kgt_into=None)
    forms = [form for form in heir["forms"] if form == heir["text"] or form not in node["forms"]]
    count = heir.get("count") and max(0, heir["count"] - (node.get("count") or 0))
    step.change(into, forms=forms, count=count)
    if not _merged_into(step, into):
        step.forget(into, "absorbed")


def _merged_into(step: EditStep, word: str) -> list[str]:
    step.load(row["kgt"] for row in step.run("internal/edits", thesaurus=step.name))
    return sorted(
        other for other, node in step.nodes.items() if node.get("kgt_into") == key_of(word)
    )


def _moved(decision: Decision, word: str, to: str) -> Decision:
    return decision._replace(a=to) if decision.a == word else decision._replace(b=to)
