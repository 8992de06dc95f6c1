from argparse import ArgumentParser, Namespace

from lims.folder import VARIABLE, Folder


def add_folder_options(parser: ArgumentParser, demo: str = "the demo lab, in its default folder") -> None:
    parser.add_argument(
        "--data", metavar="DIR", help=f"the lab's data folder (default: ${VARIABLE}, or one in your profile)"
    )
    parser.add_argument("--demo", action="store_true", help=demo)


def folder_from(options: Namespace) -> Folder:
    return Folder.chosen(options.data, demo=options.demo)
