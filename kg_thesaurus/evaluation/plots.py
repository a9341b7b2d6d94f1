"""Plots of the experiments' rows, in a font that has Japanese."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import UsageError, import_extra
from kg_thesaurus.evaluation.scores import Row

Drawing = Callable[[Any, Sequence[Row]], None]


def plotter(path: Path, drawing: Drawing) -> Callable[[Sequence[Row], str], None]:
    """A function that draws rows with `drawing`, under a title, and saves the plot to `path`.

    A missing extra or a bad path is reported now, before the experiment runs.
    """
    figure = import_extra("matplotlib.figure", "plots").Figure(
        figsize=(7, 4.5), layout="constrained"
    )
    import_extra("matplotlib_fontja", "plots")
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir():
        raise UsageError(f"{path}: a plot is a .png, .svg or .pdf file, in a folder that exists.")

    def plot(rows: Sequence[Row], title: str) -> None:
        axes = figure.subplots()
        drawing(axes, rows)
        axes.set_title(title, parse_math=False)
        axes.grid(alpha=0.3)
        axes.legend()
        figure.savefig(path, dpi=150)

    return plot


def cluster_counts(axes: Any, rows: Sequence[Row]) -> None:
    """Draw the number of clusters that each method found in each gold set."""
    sets = [row for row in rows if row["table"] == "Clusters found" and row["set"].isdecimal()]
    for name in [key for key in sets[0] if key not in ("table", "set")]:
        axes.plot([row["set"] for row in sets], [row[name] for row in sets], "o-", label=name)
    axes.set(xlabel="Gold set", ylabel="Clusters", ylim=0)


def times(axes: Any, rows: Sequence[Row]) -> None:
    """Draw the time of Newman's method against the number of words, on log scales."""
    axes.loglog([r["words"] for r in rows], [r["seconds"] for r in rows], "o-", label="Newman")
    axes.set(xlabel="Words", ylabel="Seconds")


def coverage(axes: Any, rows: Sequence[Row]) -> None:
    """Draw, for each measure, the random pairs accepted against the synonym pairs accepted."""
    _curves(axes, rows, "Share of synonym pairs accepted", "Share of random pairs accepted")


def precision_recall(axes: Any, rows: Sequence[Row]) -> None:
    """Draw each measure's precision against its recall."""
    _curves(axes, rows, "Recall", "Precision, averaged over the categories")


def _curves(axes: Any, rows: Sequence[Row], across: str, up: str) -> None:
    for row in rows:
        axes.plot(*zip(*row["curve"], strict=True), label=row["measure"])
    axes.set(xlabel=across, ylabel=up, xlim=(0, 1), ylim=(0, 1))
