"""`tenter bench`: the agent on an instrument's PC. It needs no lab there."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from instruments import agent
from lims.refusals import Refused


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=Path("bench.toml"), metavar="FILE", help="default: bench.toml"
    )


def run(options: Namespace) -> int:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger(agent.__name__).setLevel(logging.INFO)
    try:
        agent.run(options.file)
    except ValueError as error:
        raise Refused(str(error)) from error
    return 0
