from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import mean, stdev
from typing import Any

from django.utils import timezone
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lims.equipment.models import Check, Climate
from lims.pages.plots import BAD, GREY, INK, svg

ENOUGH_FOR_SPREAD = 10
STANDARD_ATMOSPHERE = {"Temperature (°C)": (18, 22), "Humidity (% RH)": (61, 69)}  # ISO 139


def control_chart(checks: Sequence[Check]) -> bytes:
    """Each value against its limits and, given enough passes, their mean and three standard deviations."""
    passes = [check.value for check in checks if check.passed]

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0.09, 0.17, 0.77, 0.79))
        axes.plot(
            _local([check.at for check in checks]),
            [check.value for check in checks],
            ".-",
            color=INK,
            linewidth=0.8,
        )
        failed = [check for check in checks if not check.passed]
        axes.plot(
            _local([check.at for check in failed]),
            [check.value for check in failed],
            "x",
            color=BAD,
            markersize=9,
        )
        _span_at_least(axes, [check.at for check in checks], timedelta(days=7))
        for limit in (checks[-1].low, checks[-1].high):
            if limit is not None:
                _level(axes, limit, "Limit", BAD, "-")
        if len(passes) >= ENOUGH_FOR_SPREAD:
            for label, sigmas in (("+3 s", 3), ("Mean", 0), ("−3 s", -3)):
                _level(axes, mean(passes) + sigmas * stdev(passes), label, GREY, "--")

    return svg(draw, (7.4, 2.6))


def climate_plot(log: Sequence[Climate]) -> bytes:
    series = ([line.temperature for line in log], [line.humidity for line in log])

    def draw(figure: Figure) -> None:
        figure.subplots_adjust(0.09, 0.12, 0.97, 0.97, hspace=0.12)
        for axes, values, (label, band) in zip(
            figure.subplots(2, sharex=True), series, STANDARD_ATMOSPHERE.items(), strict=True
        ):
            axes.axhspan(*band, color=GREY, alpha=0.15, linewidth=0)
            axes.plot(
                _local([line.at for line in log]),
                values,
                color=INK,
                linewidth=1,
                marker="." if len(log) < 50 else "",
            )
            axes.set_ylabel(label)
            _span_at_least(axes, [line.at for line in log], timedelta(hours=1))

    return svg(draw, (7.4, 3.6))


def _level(axes: Axes, value: float, label: str, colour: str, dashes: str) -> None:
    axes.axhline(value, color=colour, linestyle=dashes, linewidth=0.8)
    axes.text(
        1.01 if colour == GREY else 1.09,
        value,
        label,
        color=colour,
        va="center",
        transform=axes.get_yaxis_transform(),
    )


def _span_at_least(axes: Axes, moments: Sequence[datetime], span: timedelta) -> None:
    """Around a single point, Matplotlib would show four years."""
    if moments and moments[-1] - moments[0] < span:
        axes.set_xlim(*_local([moments[-1] - span, moments[-1] + span / 20]))


def _local(moments: Sequence[datetime]) -> Any:
    return [timezone.make_naive(moment) for moment in moments]
