"""Draw a picture as SVG that needs no style sheet, with its key."""

import colorsys
import math
import re
from collections.abc import Sequence
from statistics import fmean
from xml.etree.ElementTree import Element, SubElement, tostring

from kg_thesaurus.lookups.pictures import label_sizes
from kg_thesaurus.lookups.pictures.layout import MARGIN
from kg_thesaurus.lookups.pictures.model import Group, Link, Node
from kg_thesaurus.relations.relation import EQUIVALENCES

INK, SLATE, GREY, OPPOSED = "#1c2430", "#556070", "#8b95a3", "#b3261e"
# Okabe and Ito's colours, which colour-blind readers can tell apart, come first.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6f4bb8", "#a3ad1f"),
    *("#6b4423", "#e0218a", "#17c3c3", "#1b2a7a", "#2f5d1e", "#f4a79d", "#8c1538", "#b9a5f0"),
)
KINDS = {  # of line: what the key calls it, in English and in Japanese
    "related": ("related (thicker is stronger)", "関連語（太いほど強い）"),
    "same": ("same meaning", "同義語・略語・異表記"),
    "broader": ("points to the broader term", "矢印の先が上位語"),
    "opposite": ("opposite", "対義語"),
}
KEY_SIZE, KEY_ROW, KEY_COLUMN = 12, 20, 280
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw(
    nodes: Sequence[Node],
    links: Sequence[Link],
    groups: Sequence[Group],
    centre: str | None,
    size: tuple[int, int],
    title: str,
    language: str,
) -> str:
    """The whole SVG document. `size` is that of the graph, which the key goes below."""
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": label_sizes.FONTS})
    _set(root, lang=language, font_size=label_sizes.SIZE, fill=INK)
    _add(root, "title").text = title
    _add(root, "rect", width="100%", height="100%", fill="#fff")
    by_word = {node.word: node for node in nodes}
    for number, group in enumerate(groups):
        if group.size:
            _patch(root, [by_word[word] for word in group.words], _colour(number))
    strongest = max((link.score for link in links if link.score < 1), default=1) or 1
    for link in links:
        a, b = by_word[link.word1], by_word[link.word2]
        strength = min(1, max(0, link.score / strongest))
        colour = _colour(a.group) if a.group == b.group else GREY
        _line(_add(root, "g", class_="kgt-link"), a, b, _kind(link), colour, strength, nodes)
    for node in nodes:
        _word(_add(root, "g", class_="kgt-word"), node, central=node.word == centre)
    kinds = {_kind(link) for link in links}
    counted = len({node.count for node in nodes}) > 1
    height = _key(root, groups, [k for k in KINDS if k in kinds], size, language, counted=counted)
    _set(root, width=size[0], height=height, viewBox=f"0 0 {size[0]} {height}")
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))


def _set(element: Element, **attributes: object) -> Element:
    for name, value in attributes.items():
        text = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        element.set(name.rstrip("_").replace("_", "-"), text)
    return element


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return _set(SubElement(parent, tag), **attributes)


def _kind(link: Link) -> str:
    return "same" if link.relation in EQUIVALENCES else link.relation


def _colour(group: int | None) -> str:
    if group is None:
        return GREY
    if group < len(COLOURS):
        return COLOURS[group]
    parts = colorsys.hls_to_rgb(group * 0.382 % 1, (0.32, 0.66, 0.48)[group % 3], 0.55)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def _patch(parent: Element, members: Sequence[Node], colour: str) -> None:
    """A tint behind a community: the overview has more of them than hues can tell apart."""
    x, y = fmean(node.x for node in members), fmean(node.y for node in members)
    ring = sorted(members, key=lambda node: math.atan2(node.y - y, node.x - x))
    outline = "L".join(f"{node.x} {node.y + 8:.1f}" for node in [*ring, ring[0]])
    patch = _add(parent, "path", d=f"M{outline}Z", fill=colour, stroke=colour, opacity=0.12)
    _set(patch, stroke_width=54, stroke_linejoin="round", stroke_linecap="round")


def _clear_share(a: Node, b: Node, nodes: Sequence[Node]) -> float:
    """How far from `b` to `a` an arrowhead goes: near the middle, clear of dots and labels."""

    def hidden(share: float) -> bool:
        x, y = b.x + share * (a.x - b.x), b.y + share * (a.y - b.y)
        return any(
            -node.radius - 4 < y - node.y < node.radius + label_sizes.SIZE + 7
            and abs(x - node.x)
            < 4 + (node.radius if y < node.y + node.radius - 3 else _half_width(node))
            for node in nodes
        )

    return min((0.45, 0.55, 0.35, 0.65, 0.25, 0.72, 0.8), key=hidden)


def _half_width(node: Node) -> float:
    return label_sizes.SIZE * label_sizes.width(label_sizes.fitted(node.word)) / 2


def _line(
    parent: Element,
    a: Node,
    b: Node,
    kind: str,
    colour: str,
    strength: float,
    nodes: Sequence[Node] = (),
) -> None:
    """Typed relations differ in shape, so that they can be told apart in black and white."""
    ends = {"x1": a.x, "y1": a.y, "x2": b.x, "y2": b.y}
    if kind == "related":
        look = {"stroke_width": 0.8 + 2.2 * strength**2, "stroke_opacity": 0.33 + 0.3 * strength}
        _add(parent, "line", **ends, **look, stroke=colour)
    elif kind == "same":
        _add(parent, "line", **ends, stroke=INK, stroke_width=4.4)
        _add(parent, "line", **ends, stroke="#fff", stroke_width=2)
    elif kind == "opposite":
        _add(parent, "line", **ends, stroke=OPPOSED, stroke_width=1.8, stroke_dasharray="6 4")
    else:
        _add(parent, "line", **ends, stroke=SLATE, stroke_width=1.2)
        angle = math.degrees(math.atan2(b.y - a.y, b.x - a.x))
        # At the ends of their lines, the arrows to one term would hide each other and its label.
        short = max(0, _clear_share(a, b, nodes) * math.hypot(b.x - a.x, b.y - a.y) - 5)
        turn = f"translate({b.x} {b.y}) rotate({angle:.1f}) translate({-short:.1f})"
        _add(parent, "path", d="M0 0L-10 4.5V-4.5Z", transform=turn, fill=SLATE)


def _word(parent: Element, node: Node, *, central: bool) -> None:
    fill = INK if central else _colour(node.group)
    _add(parent, "circle", cx=node.x, cy=node.y, r=node.radius, fill=fill, stroke="#fff")
    size = label_sizes.CENTRE_SIZE if central else label_sizes.SIZE
    label = _add(parent, "text", x=node.x, y=node.y + node.radius + size, text_anchor="middle")
    _set(label, stroke="#fff", stroke_width=3.5, stroke_linejoin="round", paint_order="stroke")
    label.text = label_sizes.fitted(node.word)
    if central:
        _set(label, font_size=size, font_weight="bold")


def _key(
    root: Element,
    groups: Sequence[Group],
    kinds: Sequence[str],
    size: tuple[int, int],
    language: str,
    *,
    counted: bool,
) -> int:
    """Say what the colours, lines and sizes mean. Gives the height of the whole picture."""
    width, top = size
    key = _add(root, "g", class_="kgt-key", font_size=KEY_SIZE)
    _add(key, "path", d=f"M{MARGIN} {top}H{width - MARGIN}", stroke="#d9dee5")
    columns = (width - 2 * MARGIN) // KEY_COLUMN
    step = (width - 2 * MARGIN) // columns
    for number, group in enumerate(groups):
        x, y = MARGIN + number % columns * step, top + (1 + number // columns) * KEY_ROW
        _add(key, "circle", cx=x + 6, cy=y, r=5, fill=_colour(number))
        total = f" ({group.size:,})" if group.size else ""
        label = label_sizes.fitted(group.label, (step - 22) / KEY_SIZE - label_sizes.width(total))
        _add(key, "text", x=x + 17, y=y + 4).text = label + total
    x, y = MARGIN, top + (1 + math.ceil(len(groups) / columns)) * KEY_ROW + 4

    def caption(left: int, english: str, japanese: str) -> int:
        """The script chooses between the two by the language of its page."""
        text = _add(key, "text", x=left, y=y + 4, fill=SLATE, data_en=english, data_ja=japanese)
        text.text = japanese if language == "ja" else english
        return left + 10 + round(KEY_SIZE * max(map(label_sizes.width, (english, japanese))))

    for kind in kinds:
        a, b = (Node("", None, None, end, y, 0) for end in (x, x + 24))
        _line(key, a, b, kind, GREY, 0.9)
        x = caption(x + 30, *KINDS[kind])
    if counted:
        _add(key, "circle", cx=x + 3, cy=y, r=3, fill=GREY)
        _add(key, "circle", cx=x + 16, cy=y, r=7, fill=GREY)
        caption(x + 30, "frequency", "出現頻度")
    return y + MARGIN
