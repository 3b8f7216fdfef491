"""Costs: along one run, across many, and side by side."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from unsupervised.plots.style import GREY, INK, PALETTE


def cost_curve(ax: Axes, costs: ArrayLike, upto: int | None = None, xlabel: str = "step") -> None:
    """Draw the cost at each step, in colour as far as step `upto` and faintly after it."""
    costs = np.asarray(costs, float)
    shown = costs if upto is None else costs[: upto + 1]
    ax.plot(costs, color="#DDDDDD")
    ax.plot(shown, marker="o", ms=3.5, color=PALETTE[0])
    ax.plot(len(shown) - 1, shown[-1], marker="o", ms=7, color=INK)
    length = round_up(max(len(costs) - 1, 4))
    ax.set_xlim(-0.04 * length, 1.04 * length)
    ax.set_ylim(0, round_up(1.04 * costs.max()))
    ax.set_xlabel(xlabel)
    ax.set_ylabel("cost")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def cost_histogram(ax: Axes, costs: ArrayLike, chances: ArrayLike, edges: ArrayLike, shade: str) -> None:
    """Draw the percentage chance of a cost in each bin. The last bin also takes all higher costs."""
    edges = np.asarray(edges)
    shares = np.histogram(np.clip(costs, edges[0], edges[-1]), edges, weights=chances)[0]
    outline = np.c_[np.repeat(edges, 2), np.r_[0, np.repeat(100 * shares, 2), 0]]
    ax.add_artist(Polygon(outline, color=shade, lw=0))


def score_board(ax: Axes, names: Sequence[str], top: float) -> None:
    """Prepare axes on which `score_bars` compares a few costs."""
    ax.set(xlim=(-0.6, len(names) - 0.4), ylim=(0, round_up(top)), ylabel="cost")
    ax.set_xticks(range(len(names)), names)


def score_bars(ax: Axes, costs: Sequence[float]) -> None:
    """Draw a bar for each cost: the first in colour, its rivals in grey."""
    for place, cost in enumerate(costs):
        ax.add_artist(Rectangle((place - 0.35, 0), 0.7, cost, color=GREY if place else PALETTE[5], lw=0))


def round_up(value: float) -> float:
    """Return a round number that is at least `value`, so that axes keep still while the value wobbles."""
    if value <= 0:
        return 1.0
    power = 10.0 ** np.floor(np.log10(value))
    return float(power * next(step for step in (1, 1.5, 2, 3, 5, 7, 10, 15) if step * power >= value))
