"""Place words so that linked ones are near, groups keep together, and no two labels overlap."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse.csgraph import shortest_path

from kg_thesaurus.lookups.pictures import label_sizes
from kg_thesaurus.lookups.pictures.model import Group, Link, Node

WIDTH, SHAPE = 900, 0.6  # the least width of a picture, and its usual height for each unit of it
MARGIN, GAP = 20, 5
FILL = 0.3  # the share of the area that dots and labels take
SMALLEST, LARGEST = 4.5, 15  # radii
MOST_ARRANGED = 600  # more words than this are set in rows


def place(
    counts: Mapping[str, int | None],
    links: Sequence[Link],
    groups: Sequence[Group],
    centre: str | None,
) -> tuple[list[Node], tuple[int, int]]:
    """The nodes, and the width and height that they take. The same input gives the same places."""
    words = list(counts)
    if not words:
        return [], (WIDTH, 2 * MARGIN)
    homes = {word: number for number, group in enumerate(groups) for word in group.words}
    roots = np.array([max(count or 0, 0) for count in counts.values()]) ** 0.3
    spread = np.ptp(roots)
    shares = (roots - roots.min()) / spread if spread else np.full(len(words), 0.3)
    radii = SMALLEST + (LARGEST - SMALLEST) * shares
    letters = np.array(
        [1.15 * label_sizes.CENTRE_SIZE if w == centre else label_sizes.SIZE for w in words]
    )
    widths = letters * [label_sizes.width(label_sizes.fitted(word)) for word in words]
    halves = np.column_stack([np.maximum(widths / 2, radii), radii + 0.7 * letters]) + GAP

    area = 4 * halves.prod(axis=1).sum() / FILL
    across = max(np.sqrt(area / SHAPE), min(WIDTH - 120, 110 * np.sqrt(len(words))))
    if len(words) > MOST_ARRANGED:
        points = _rows(halves, across)
    else:
        points = _embed(_distances(words, links, homes, centre))
        points *= [across, across * SHAPE] / np.maximum(np.ptp(points, axis=0), 1)
        points = _settle(_push_apart(points, halves), halves)

    low, high = (points - halves).min(axis=0), (points + halves).max(axis=0)
    size = np.maximum(np.ceil(high - low) + 2 * MARGIN, [WIDTH, 0])
    points += (size - low - high) / 2
    points[:, 1] -= 0.7 * letters  # from the middle of dot and label to the middle of the dot
    rows = np.column_stack([points, radii]).round(1).tolist()
    nodes = [Node(w, counts[w], homes.get(w), *row) for w, row in zip(words, rows, strict=True)]
    return nodes, (int(size[0]), int(size[1]))


def _distances(
    words: Sequence[str], links: Sequence[Link], homes: Mapping[str, int], centre: str | None
) -> np.ndarray:
    """How far apart each two words should be: the shortest way along links and within groups."""
    numbers = {word: number for number, word in enumerate(words)}
    group = np.array([homes.get(word, -1 - number) for word, number in numbers.items()])
    together = group[:, None] == group
    lengths = np.where(together, 1.7 if centre else 0.9, 5.0)
    for link in links:
        a, b = numbers[link.word1], numbers[link.word2]
        apart = 1.7 if centre in (link.word1, link.word2) else 2.6 if centre else 3.6
        lengths[a, b] = lengths[b, a] = min(1, lengths[a, b]) if together[a, b] else apart
    return shortest_path(lengths, method="FW")


def _embed(distances: np.ndarray) -> np.ndarray:
    """Points at about those distances, by stress majorisation, with the long side across."""
    size = len(distances)
    squares = distances**2
    values, vectors = np.linalg.eigh(
        squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()
    )
    points = np.random.default_rng(0).normal(0, 0.05, (size, 2))
    if size > 1:
        points += vectors[:, -2:] * np.sqrt(values[-2:].clip(0) / 2)
    weights = (1 - np.eye(size)) / np.maximum(squares, 1e-9)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / size)
    plane, pulls = points @ [1, 1j], weights * distances
    for _ in range(60):
        gaps = plane[:, None] - plane
        plane = inverse @ (pulls * gaps / np.maximum(abs(gaps), 1e-9)).sum(axis=1)
    plane *= np.exp(-0.5j * np.angle((plane**2).sum()))
    return np.column_stack([plane.real, plane.imag])


def _push_apart(points: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Move overlapping boxes away from each other, along the axis where that takes less."""
    first, second = np.triu_indices(len(points), 1)
    needed = halves[first] + halves[second]
    for _ in range(60):
        gaps = points[first] - points[second]
        overlaps = needed - abs(gaps)
        if not (hit := (overlaps[:, 0] > 0) & (overlaps[:, 1] > 0)).any():
            break
        least = overlaps[hit] == overlaps[hit].min(axis=1, keepdims=True)
        moves = np.copysign(overlaps[hit] / 2 + 1, gaps[hit]) * least
        np.add.at(points, first[hit], moves)
        np.subtract.at(points, second[hit], moves)
    return points


def _settle(points: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Each box that still overlaps an earlier one goes along a spiral to the first free place."""
    for own in range(1, len(points)):
        start, needed, step = points[own].copy(), halves[:own] + halves[own], 0
        while (abs(points[:own] - points[own]) < needed).all(axis=1).any():
            step += 1
            points[own] = start + 6 * step**0.5 * np.array([np.cos(2.4 * step), np.sin(2.4 * step)])
    return points


def _rows(halves: np.ndarray, across: float) -> np.ndarray:
    """Places for boxes of these half sizes, in rows that are `across` wide."""
    ends = np.cumsum(2 * halves[:, 0])
    row, x = np.divmod(ends - halves[:, 0], across)
    return np.column_stack([x, row * 2 * halves[:, 1].max()])
