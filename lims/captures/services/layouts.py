"""An unfamiliar table's columns are mapped once, and remembered."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from instruments import formats
from instruments.measurements import Export, UnreadableFileError
from lims.audit.trail import audited
from lims.captures.contents import require_records
from lims.captures.models import Capture, Layout, State
from lims.captures.services.intake import queue_reading
from lims.files.queries import read
from lims.lab.models import Role, User
from lims.refusals import Conflict, Refused


def unfamiliar_table(capture: Capture) -> formats.UnfamiliarTableError:
    if capture.state == State.UNMAPPED:
        try:
            formats.read_spectra(read(capture.file))
        except formats.UnfamiliarTableError as table:
            return table
    raise Conflict(f"{capture} does not need its columns mapped.")


def try_columns(capture: Capture, columns: Mapping[str, Any]) -> tuple[Layout, Export]:
    """The layout, unsaved, and what the file holds by it."""
    signature = unfamiliar_table(capture).signature
    try:
        layout = formats.Layout.model_validate(columns)
        export = formats.read_spectra(read(capture.file), {signature: layout})
        require_records(export)
    except ValidationError as error:
        raise Refused(
            " ".join(fault["msg"].removeprefix("Value error, ") for fault in error.errors())
        ) from None
    except UnreadableFileError as error:
        raise Refused(str(error)) from None
    return Layout(signature=signature, example=capture.name, columns=layout.model_dump(mode="json")), export


def map_columns(by: User, capture: Capture, columns: Mapping[str, Any]) -> Layout:
    """Every file that was waiting for a layout is then read again."""
    by.require(Role.TECHNICIAN)
    layout, _ = try_columns(capture, columns)
    with audited(by, "Mapped a table's columns") as trail:
        for earlier in Layout.objects.filter(signature=layout.signature, forgotten=False):
            trail.update(earlier, forgotten=True)
        for waiting in Capture.objects.filter(in_inbox=True, state=State.UNMAPPED) | Capture.objects.filter(
            pk=capture.pk, state=State.UNMAPPED
        ):
            trail.update(waiting, state=State.UNREAD, cause="")
            queue_reading(waiting)
        return trail.create(layout)


def forget_layout(by: User, layout: Layout) -> None:
    """What was read by it can no longer be assigned, and those files can be uploaded again."""
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), "Withdrew a table's layout") as trail:
        layout.refresh_from_db()
        trail.update(layout, forgotten=True)
