"""The report's figures, each as an SVG image in a data URL."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from semdecode.evaluation.significance import LEVEL, Comparison

_FIRST, _SECOND, _GOOD, _MUTED, _RULE = "#2563b8", "#d9730d", "#15803d", "#5d6675", "#e3e6eb"  # as in page.css
_WIDE = 11.0  # inches


def interval(comparison: Comparison, others: Sequence[Comparison]) -> str:
    """A difference with its 95% interval, on a scale that holds the others too."""
    figure = Figure((3.6, 0.26))
    axes = figure.add_axes((0, 0, 1, 1))
    ends = [0, *(end for other in others for end in (other.low, other.difference, other.high))]
    margin = 0.04 * (max(ends) - min(ends)) or 1
    colour = _GOOD if comparison.p < LEVEL else _MUTED
    axes.axvline(0, color=_MUTED, linewidth=0.8, linestyle=(0, (2, 2)))
    axes.plot([comparison.low, comparison.high], [0, 0], color=colour, linewidth=5, alpha=0.35, solid_capstyle="butt")
    axes.plot(comparison.difference, 0, "o", color=colour, markersize=6)
    axes.set_xlim(min(ends) - margin, max(ends) + margin)
    axes.set_axis_off()
    return _url(figure)


def differences(gaps: NDArray[np.float64], chose_first: NDArray[np.bool_] | None) -> str:
    """The first system's lead on each sentence, sorted, above a tick for each choice of the router."""
    order = np.random.default_rng(0).permutation(len(gaps))  # so that ties do not come in the order of documents
    order = order[np.argsort(-gaps[order], kind="stable")]
    heights = [1] if chose_first is None else [4.5, 1]
    figure = Figure((_WIDE, 3.3), layout="constrained")
    panels = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    top, bottom = panels[0], panels[-1]
    top.stairs(gaps[order].clip(min=0), fill=True, color=_FIRST, linewidth=0, zorder=2)
    top.stairs(gaps[order].clip(max=0), fill=True, color=_SECOND, linewidth=0, zorder=2)
    top.axhline(0, color=_MUTED, linewidth=0.8)
    top.set_xlim(0, len(gaps))
    reach = 1.05 * np.quantile(np.abs(gaps), 0.99, method="higher") or 1  # a few outliers would flatten the rest
    top.set_ylim(-reach, reach)
    top.set_ylabel("difference in sentence BLEU", color=_MUTED, fontsize=9)
    _style(top, "")
    _style(bottom, "sentences, sorted by the difference" + "; the largest are cut off" * bool(max(abs(gaps)) > reach))
    if chose_first is not None:
        rows = [np.flatnonzero(chose_first[order] == side) + 0.5 for side in (False, True)]
        width = min(2.0, 500 / len(gaps))
        for level, (row, colour) in enumerate(zip(rows, (_SECOND, _FIRST), strict=True)):
            bottom.plot(row, np.full(len(row), level), "|", color=colour, markersize=12, markeredgewidth=width)
        bottom.set_yticks([0, 1], ["routed to chart", "routed to phrase"])
        bottom.set_ylim(-0.6, 1.6)
        bottom.grid(False)
    return _url(figure)


def curve(bleu_by_round: Sequence[float]) -> str:
    """BLEU after each round of tuning, with the best marked."""
    figure = Figure((_WIDE / 4, 1.7), layout="constrained")
    axes = figure.subplots()
    axes.plot(bleu_by_round, "o-", color=_FIRST, linewidth=1.5, markersize=3.5)
    axes.plot(np.argmax(bleu_by_round), max(bleu_by_round), "o", color=_GOOD, markersize=7)
    axes.margins(0.06, 0.15)
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.ticklabel_format(axis="y", useOffset=False)
    _style(axes, "round")
    return _url(figure)


def _style(axes: Axes, x_label: str) -> None:
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=_RULE, linewidth=0.8)
    axes.tick_params(length=0, labelsize=9, labelcolor=_MUTED)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_xlabel(x_label, color=_MUTED, fontsize=9)


def _url(figure: Figure) -> str:
    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "semdecode", "svg.fonttype": "none"}):  # the same input gives the same page
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
