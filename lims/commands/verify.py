import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from django.db import connection

from lims.commands.lab_options import add_folder_options, folder_from
from lims.server.opening import open_existing


def add_arguments(parser: ArgumentParser) -> None:
    add_folder_options(parser)
    parser.add_argument(
        "--head",
        type=_head,
        metavar='"N DIGEST"',
        help="also check the trail against the head that a report prints",
    )


def run(options: Namespace) -> int:
    open_existing(folder_from(options))
    from lims.audit.chain import Mark, head
    from lims.audit.proof import copied_marks
    from lims.desk.proof import faults
    from lims.files.models import StoredFile

    marks = copied_marks() | ({"--head": Mark(*options.head)} if options.head else {})
    # One snapshot, which holds up no writer: the lab can keep working.
    connection.cursor().execute("BEGIN DEFERRED")
    count = 0
    for count, fault in enumerate(faults(marks), start=1):  # noqa: B007
        print(fault)
    if count:
        print(f"FAILED: {count} fault{'s' * (count > 1)}.")
        return 1
    last = head()
    files = StoredFile.objects.count()
    print(f"OK: {last.number:,} audit entries, every record and {files:,} stored files agree.")
    print(f"Head: {last.number} {last.digest}")
    return 0


def _head(text: str) -> tuple[int, str]:
    number, _, digest = text.strip().partition(" ")
    digest = "".join(digest.lower().split())
    if not number.isdecimal() or not re.fullmatch("[0-9a-f]{64}", digest):
        raise ArgumentTypeError("give the entry's number and its 64-digit digest, in quotes")
    return int(number), digest
