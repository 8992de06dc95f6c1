from functools import lru_cache
from typing import NamedTuple

from matplotlib.figure import Figure

from analysis.colorimetry import Grid
from lims.pages.plots import GREY, INK, svg

# Stains are all near white, so curves are told apart by their strokes and not by colour.
DASHES = ("-", "--", ":", "-.", (0, (8, 2, 1, 2, 1, 2)))
STROKES = [(grey, dashes) for grey in (INK, GREY) for dashes in DASHES]


class Curve(NamedTuple):
    label: str
    grid: Grid
    reflectance: tuple[float, ...]
    fill: str = ""


@lru_cache(maxsize=256)
def reflectance_plot(curves: tuple[Curve, ...]) -> bytes:
    legend = len(curves) > 1

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0.075, 0.16, 0.6, 0.8) if legend else (0.12, 0.16, 0.85, 0.8))
        for number, curve in enumerate(curves):
            nm, percent = curve.grid.wavelengths, [100 * value for value in curve.reflectance]
            grey, dashes = STROKES[number % len(STROKES)]
            axes.plot(nm, percent, color=grey, linestyle=dashes, linewidth=1.3, label=curve.label)
            if curve.fill:
                axes.fill_between(nm, percent, color=curve.fill, linewidth=0)
        top = 1.05 * axes.get_ylim()[1]
        axes.set(xlabel="Wavelength (nm)", ylabel="Reflectance (%)", xmargin=0, ylim=(0, top))
        if legend:
            axes.legend(
                loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, handlelength=3.2, fontsize=8
            )

    return svg(draw, (7.4 if legend else 4.6, 2.6))
