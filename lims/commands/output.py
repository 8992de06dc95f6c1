"""How the commands that work on files print: a table for people, JSON for programs."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from typing import TextIO

from tabulate import tabulate

Row = Mapping[str, str | float | None]


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def show(result: Row | Sequence[Row], *, as_json: bool) -> None:
    rows = [result] if isinstance(result, Mapping) else result
    if as_json:
        print(json.dumps(result, indent=2))
    elif rows:
        # Left to itself, tabulate would take a sample called 1e3 or 007 for a number.
        cells = [{key: _cell(value) for key, value in row.items()} for row in rows]
        alignment = ["right" if isinstance(value, float) else "left" for value in rows[0].values()]
        _say(tabulate(cells, headers="keys", disable_numparse=True, colalign=alignment), sys.stdout)


def complain(message: str) -> None:
    _say(message, sys.stderr)


def _cell(value: str | float | None) -> str:
    return f"{value:z.2f}" if isinstance(value, float) else value or ""


def _say(text: str, stream: TextIO) -> None:
    """Print, escaping the letters that the stream's code page lacks, as on Windows it often does."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
