"""Reflectance curves as SVG."""

from functools import lru_cache
from io import BytesIO
from threading import Lock
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

from analysis.colorimetry import Grid

INK, RULE = "#26282b", "#dcdddf"
# Stains are all near white, so curves are told apart by their strokes and not by colour.
STROKES = [
    (grey, dashes) for grey in (INK, "#85888d") for dashes in ("-", "--", ":", "-.", (0, (8, 2, 1, 2, 1, 2)))
]
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_drawing = Lock()  # Matplotlib's style is process-wide.


class Curve(NamedTuple):
    label: str
    grid: Grid
    reflectance: tuple[float, ...]
    fill: str = ""


@lru_cache(maxsize=256)
def reflectance_plot(curves: tuple[Curve, ...]) -> bytes:
    legend = len(curves) > 1
    with _drawing, rc_context(STYLE):
        figure = Figure(figsize=(7.4 if legend else 4.6, 2.6))
        axes = figure.add_axes((0.075, 0.16, 0.6, 0.8) if legend else (0.12, 0.16, 0.85, 0.8))
        for number, curve in enumerate(curves):
            percent = [100 * value for value in curve.reflectance]
            grey, dashes = STROKES[number % len(STROKES)]
            axes.plot(
                curve.grid.wavelengths,
                percent,
                color=grey,
                linestyle=dashes,
                linewidth=1.3,
                label=curve.label,
            )
            if curve.fill:
                axes.fill_between(curve.grid.wavelengths, percent, color=curve.fill, linewidth=0)
        axes.set(
            xlabel="Wavelength (nm)", ylabel="Reflectance (%)", xmargin=0, ylim=(0, 1.05 * axes.get_ylim()[1])
        )
        if legend:
            axes.legend(
                loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, handlelength=3.2, fontsize=8
            )
        svg = BytesIO()
        figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return svg.getvalue()
