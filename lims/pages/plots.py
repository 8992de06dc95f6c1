"""The one look of every plot."""

from collections.abc import Callable
from io import BytesIO
from threading import Lock
from typing import Any

from django.http import HttpResponse
from matplotlib import rc_context
from matplotlib.figure import Figure

INK, GREY, RULE, BAD = "#26282b", "#85888d", "#dcdddf", "#ab2319"
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "date.converter": "concise",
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


def svg(draw: Callable[[Figure], None], inches: tuple[float, float]) -> bytes:
    with _drawing, rc_context(STYLE):
        figure, picture = Figure(figsize=inches), BytesIO()
        draw(figure)
        figure.savefig(picture, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return picture.getvalue()


def svg_response(picture: bytes) -> HttpResponse:
    return HttpResponse(picture, content_type="image/svg+xml")
