"""Charts as inline SVG, sized for a phone.

The colours hold up on white and on black, and the page's style sheet colours the text. No name is
ever drawn: names go in the captions, where the templates escape them.
"""

import io
import re
from collections.abc import Callable, Sequence
from datetime import UTC
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import numpy as np
from markupsafe import Markup
from matplotlib import dates, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from smart_climate_engine.arrays import Floats

from ..room.training import TradeOff

_P = ParamSpec("_P")
_BLUE, _ORANGE, _GREY = "#3587d9", "#dd7420", "#888888"
_MOST_DOTS = 70
_STYLE: dict[Any, Any] = {
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.xmargin": 0.02,
    "figure.figsize": (4.1, 2.3),
    "figure.subplot.bottom": 0.13,
    "figure.subplot.left": 0.13,
    "figure.subplot.right": 0.94,
    "figure.subplot.top": 0.87,
    "font.size": 9.5,
    "grid.alpha": 0.25,
    "grid.color": _GREY,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # the same run gives the same file
    "text.parse_math": False,
    "xtick.color": _GREY,
    "ytick.left": False,
    "axes.edgecolor": _GREY,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
}


def _chart(draw: Callable[Concatenate[Axes, _P], None]) -> Callable[_P, Markup]:
    @wraps(draw)
    def as_svg(*args: _P.args, **kwargs: _P.kwargs) -> Markup:
        text = io.StringIO()
        with style.context(_STYLE, after_reset=True):  # whatever the user's matplotlibrc says
            figure = Figure()
            draw(figure.add_subplot(), *args, **kwargs)
            unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
        svg = text.getvalue()
        # Every chart numbers its groups from one, and a page's ids should differ.
        return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))

    return as_svg


@_chart
def over_time(
    axes: Axes,
    local: Floats,
    measured: Floats,
    modelled: Floats,
    *,
    unit: str,
    label: str,
    band: tuple[Floats, Floats] | None = None,
) -> None:
    """`local` is from `local_seconds`."""
    times = local.astype("datetime64[s]")
    if band:
        axes.fill_between(times, *band, color=_ORANGE, alpha=0.2, linewidth=0)
    _compare(axes, times, measured, modelled, unit, label)
    ticks = dates.AutoDateLocator(UTC, minticks=2, maxticks=5)  # type: ignore[no-untyped-call]
    formats = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M"]
    axes.xaxis.set_major_locator(ticks)
    axes.xaxis.set_major_formatter(
        dates.ConciseDateFormatter(  # type: ignore[no-untyped-call]
            ticks,
            UTC,
            formats,
            zero_formats=["%Y", "%Y", *["%d %b"] * 2, *formats[4:]],
            show_offset=False,
        )
    )


@_chart
def over_a_day(axes: Axes, measured: Floats, modelled: Floats, *, unit: str, label: str) -> None:
    _compare(axes, np.arange(24) + 0.5, measured, modelled, unit, label)
    axes.set_xticks(range(0, 25, 6), [f"{hour:02}:00" for hour in range(0, 25, 6)])
    axes.set_ylim(bottom=0)


@_chart
def convergence(axes: Axes, share_left: Floats) -> None:
    axes.plot(np.arange(len(share_left)) + 1, 100 * share_left, color=_BLUE)
    _name_x(axes, "Generation")
    _name_unit(axes, "% of the gain still to come")


@_chart
def trade_off(axes: Axes, points: Sequence[TradeOff], own_weight: float, unit: str) -> None:
    costs, discomfort = [p.cost for p in points], [p.discomfort_kh for p in points]
    axes.plot(costs, discomfort, color=_BLUE, marker="o", markersize=5, clip_on=False)
    axes.set_xmargin(0.12)
    axes.set_ylim(0, max(1.2 * max(discomfort), 1))  # less than 1 K·h should look like little
    axes.autoscale_view()  # before the labels' places are compared
    axes.locator_params(nbins=5)
    labelled: list[Floats] = []
    for point in sorted(points, key=lambda p: p.cost_weight != own_weight):
        place = point.cost, point.discomfort_kh
        if point.cost_weight == own_weight:
            axes.plot(*place, color=_ORANGE, marker="o", markersize=8, clip_on=False, zorder=3)
        drawn_at = axes.transLimits.transform(place)
        if all(np.abs(drawn_at - other).max() > 0.08 for other in labelled):
            axes.annotate(f"{point.cost_weight:g}", place, (4, 6), textcoords="offset points")
            labelled.append(drawn_at)
    _name_x(axes, unit)
    _name_unit(axes, "Discomfort, K·h a day")


def _compare(axes: Axes, x: Any, measured: Floats, modelled: Floats, unit: str, label: str) -> None:
    lines = (measured, (_BLUE, 0.55), "Measured", 3.0), (modelled, (_ORANGE, 1), label, 1.2)
    for values, colour, name, width in lines:
        gap = np.pad(np.isnan(values), 1, constant_values=True)
        alone = gap[:-2] & gap[2:]  # a line does not show these
        dots = alone | (len(values) <= _MOST_DOTS)
        axes.plot(
            x, values, "o-", color=colour, label=name, lw=width, ms=width + 1.5, markevery=dots
        )
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    axes.locator_params("y", nbins=5)
    _name_unit(axes, unit)


def _name_x(axes: Axes, name: str) -> None:
    axes.set_xlabel(name)
    axes.figure.subplots_adjust(bottom=0.22)


def _name_unit(axes: Axes, unit: str) -> None:
    axes.text(-0.15, 1.065, unit, transform=axes.transAxes)
