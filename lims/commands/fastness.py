"""`tenter fastness`: the grade of staining or of change in colour between two CIELAB values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from analysis.fastness import FORMULAE, assess, format_grade
from lims.commands.output import Row, add_json_option, show

_KINDS = {
    "staining": "Grade a stained cloth against an unstained one.",
    "change": "Grade the change in colour of a tested specimen against the original.",
}


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True)
    for kind, summary in _KINDS.items():
        formulae = [name for name, formula in FORMULAE.items() if formula.assesses == kind]
        command = kinds.add_parser(kind, help=summary, description=summary)
        for option, when in (("--reference", "before"), ("--tested", "after")):
            command.add_argument(
                option, type=_lab, required=True, metavar="L,a,b", help=f"CIELAB (D65/10°) {when} the test"
            )
        command.add_argument(
            "--formula", type=str.upper, choices=formulae, default=formulae[0], help="default: %(default)s"
        )
        add_json_option(command)


def run(options: Namespace) -> int:
    result = assess(options.formula, options.reference, options.tested)
    row: Row = {"formula": result.formula, "value": result.value, "grade": format_grade(result.grade)}
    show(row, as_json=options.json)
    return 0


def _lab(text: str) -> tuple[float, float, float]:
    try:
        lightness, a, b = map(float, text.replace("−", "-").split(","))  # A pasted minus is often U+2212.
    except ValueError:
        raise ArgumentTypeError(
            f"{text!r} is not L,a,b; give three numbers with decimal points, such as 90.5,6,-2"
        ) from None
    # Fluorescent cloth can pass L* 100, so the limits only catch slips such as a lost decimal point.
    if not (0 <= lightness <= 150 and abs(a) <= 200 and abs(b) <= 200):
        raise ArgumentTypeError(f"{text!r} is not a colour; L* is from 0 to 150, a* and b* within ±200")
    return lightness, a, b
