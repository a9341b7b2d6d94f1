"""A map of part of a thesaurus, as one HTML file that needs no network."""

import html
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.exports.overwriting import check_not_a_source
from kg_thesaurus.graph.lists import Related
from kg_thesaurus.graph.snapshot import whole_header
from kg_thesaurus.sources.own_files import MAP_MARK
from kg_thesaurus.thesaurus import Community, Thesaurus

EDGES_EACH = 4
MOST_COLOURS = 10
WIDTH, HEIGHT = 1100, 720  # the labels are kept apart at this size, in pixels
Edges = dict[tuple[str, str], Related]


def write_map(
    source: Thesaurus,
    word: str | None,
    n: int,
    path: Path,
    top: int | None = None,
    pos: str | None = None,
) -> None:
    """Around a word or, without one, the words that name the largest communities."""
    figures = import_extra("plotly.graph_objects", "map")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no such folder.")
    check_not_a_source(whole_header(source.database, source.name), path)
    tree = source.communities()
    centre = source.resolve(word)[0] if word else None
    if top or pos:
        allowed = dict.fromkeys(term.word for term in source.terms(top or 2**31, pos))
        near = _around(source, centre, 10 * n) if centre else list(allowed)
        words = [word for word in near if word == centre or word in allowed][:n]
    else:
        words = _around(source, centre, n) if centre else _overview(source, tree, n)
    if not words:
        raise InputError(f"'{source.name}' has no such terms.")
    edges: Edges = {}
    for text, items in source.related_many(words, 2**31).items():
        inside = [item for item in items if item.word in words]
        for item in inside[: 3 * EDGES_EACH if text == centre else EDGES_EACH]:
            edges.setdefault((min(text, item.word), max(text, item.word)), item)
    groups = _groups(tree, words)
    places = _layout(words, edges, groups)

    figure = figures.Figure(_edge_traces(edges, places))
    colours = cycle(import_extra("plotly.colors", "map").qualitative.D3)
    for (label, members), colour in zip(groups.items(), colours, strict=False):
        x, y = np.array([places[member] for member in members]).T.tolist()
        figure.add_scatter(
            x=x,
            y=y,
            name=_text(label),
            text=[f"<b>{_text(m)}</b>" if m == centre else _text(m) for m in members],
            mode="markers+text",
            textposition="top center",
            marker={"color": colour, "size": [20 if m == centre else 12 for m in members]},
            hovertemplate="%{text}",
            cliponaxis=False,
        )
    hidden = {"visible": False}
    figure.update_layout(
        title=_text(f"{centre}, in {source.name}" if centre else source.name),
        template="plotly_white",
        font={"size": 14, "color": "#111", "family": "system-ui, 'Noto Sans CJK JP', sans-serif"},
        legend={"orientation": "h", "y": 0, "font": {"size": 12}},
        margin={"l": 20, "r": 20, "t": 60, "b": 20},
        xaxis=hidden,
        yaxis=hidden,
        dragmode="pan",
    )
    with folders.replacing(path) as scratch:
        page = figure.to_html({"displaylogo": False, "scrollZoom": True}, div_id="map")
        scratch.write_text(page.replace("<head>", f"<head>{MAP_MARK}", 1), encoding="utf-8")


def _text(word: str) -> str:
    return html.escape(word, quote=False)  # Plotly reads some tags in its labels


def _around(source: Thesaurus, centre: str, n: int) -> list[str]:
    """The head of the word's list, then the lists of its best neighbours, a rank at a time."""
    near = [item.word for item in source.related(centre, max(1, n // 3))]
    second = source.related_many(near[: 1 + n // 5], n).values()
    ranks = (items[rank].word for rank in range(n) for items in second if rank < len(items))
    return list(dict.fromkeys([centre, *near, *ranks]))[:n]


def _overview(source: Thesaurus, tree: Sequence[Community], n: int) -> list[str]:
    every = [word for community in tree for word in community.words]
    if len(every) <= n:
        return every
    tops = [community for community in tree if community.level == 1][:MOST_COLOURS]
    words = []
    for top in tops:
        members = source.community(top.id).words
        hub = next((w for w in members if f"{top.label}, ".startswith(f"{w}, ")), members[0])
        own = set(members)
        near = [item.word for item in source.related(hub, n) if item.word in own]
        words += [hub, *near][: max(1, n // len(tops))]
    return words


def _groups(tree: Sequence[Community], words: Sequence[str]) -> dict[str, list[str]]:
    """By the deepest level of the tree at which the words need few enough colours."""
    labels: dict[str | None, tuple[str, ...]] = {None: ()}
    homes = {}
    for community in tree:
        labels[community.id] = (*labels[community.parent], community.name or community.label)
        homes.update(dict.fromkeys(community.words, labels[community.id]))
    homes.update({word: ("",) for word in words if word not in homes})  # added since the last sync
    for level in range(max(len(homes[word]) for word in words), 0, -1):
        groups: dict[str, list[str]] = {}
        for word in words:
            groups.setdefault(homes[word][:level][-1], []).append(word)
        if len(groups) <= MOST_COLOURS:
            break

    def narrowest(members: list[str]) -> str:
        levels = zip(*map(homes.__getitem__, members), strict=False)
        return [level[0] for level in levels if len(set(level)) == 1][-1]

    return {narrowest(members): members for members in groups.values()}


def _layout(words: Sequence[str], edges: Edges, groups: Mapping[str, list[str]]) -> dict[str, Any]:
    networkx = import_extra("networkx", "map")
    graph = networkx.complete_graph(words)
    colour = {word: label for label, members in groups.items() for word in members}
    for a, b, lengths in graph.edges(data=True):
        joined = (min(a, b), max(a, b)) in edges
        lengths["weight"] = (1 if joined else 3) + (0 if colour[a] == colour[b] else 1.5)
    found = networkx.kamada_kawai_layout(graph)
    points = np.array([found[word] for word in words]) * [WIDTH / 2, HEIGHT / 2]

    # Push apart any two labels that overlap, along the axis where that takes less.
    sizes = np.array([(sum(4.2 if c.isascii() else 7.5 for c in word) + 6, 19) for word in words])
    for _ in range(200):
        gaps = points[:, None] - points
        overlaps = (sizes[:, None] + sizes - abs(gaps)).clip(0)
        shorter = overlaps == overlaps.min(axis=2, keepdims=True)
        points += (0.3 * np.sign(gaps) * overlaps * shorter).sum(axis=1)
    return dict(zip(words, points.round(1), strict=True))


def _edge_traces(edges: Edges, places: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A line for each edge, and along it unseen points that show its weights on hover."""
    strongest = max((item.score for item in edges.values()), default=1)
    traces = []
    for (a, b), item in edges.items():
        x, y = np.linspace(places[a], places[b], 7).T.tolist()
        values = {"score": item.score, "χ²": item.chi2, "count": item.count}
        facts = [f"{name} {value:,.4g}" for name, value in values.items() if value is not None]
        hover = f"{_text(a)} — {_text(b)}<br>{', '.join(facts)}"
        line = {"width": 0.5 + 3 * item.score / strongest, "color": "rgba(110, 120, 135, 0.4)"}
        shown = {"hovertext": ["", *[hover] * 5, ""], "hoverinfo": ["skip", *["text"] * 5, "skip"]}
        traces.append({"x": x, "y": y, "mode": "lines", "line": line, "showlegend": False, **shown})
    return traces
