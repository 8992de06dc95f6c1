"""The `tenter` command. Each subcommand is a module here with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from lims.refusals import Refused

COMMANDS = {
    "serve": "Set up and run a lab.",
    "bench": "Connect the instruments of this PC to a lab.",
    "verify": "Prove the audit trail, the records and the stored files.",
    "password": "Print a one-time link at which someone chooses a new password.",
    "colour": "Print the CIELAB of each spectrum in instrument files.",
    "fastness": "Grade staining or change in colour from two CIELAB values.",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="tenter", description="A LIMS for textile testing labs.")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = choices.add_parser(name, help=summary, description=summary)
        # Only the chosen module is imported, so that no command waits for another's libraries.
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(words)
    try:
        return int(options.run(options))
    except (Refused, OSError) as error:
        print(f"tenter: {error}", file=sys.stderr)
        return 1
