"""Says which specimen each spectrum is of."""

from collections.abc import Mapping, Sequence

from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.captures.grading import grade_cell
from lims.captures.models import MAYBE_VIEWING, VIEWING, Assignment, Capture, Shade, Side, Spectrum
from lims.captures.pairs import Pair, describe
from lims.captures.queries import pairs_of, shade_of
from lims.captures.services.confirming import confirm_specular
from lims.captures.services.inbox import leave_inbox
from lims.lab.models import Role, User
from lims.refusals import Refused, require_reason
from lims.samples.models import Sample
from lims.testing.models import Cell, Test
from lims.testing.queries import whole_sheet
from lims.testing.readings import supersede
from lims.testing.services import bench_work
from lims.testing.sheet import Line


def assign(
    by: User,
    test: Test,
    cells: Mapping[int, Pair],
    specular: str = "",
    reason: str = "",
    seen: Seen = None,
    *,
    partly: bool = False,
) -> None:
    """Give cells their spectra, and queue the grading of each that has them all.

    `specular` confirms any whose file was silent. `partly` allows a cell to be short of some, as it is while
    they are measured one by one.
    """
    with bench_work(by, test, "Assigned spectra", reason) as trail:
        lines, current = whole_sheet(test).lines_of(cells), pairs_of(test)
        changes = own_changes(
            {str(pk): str(pair) for pk, pair in cells.items()},
            current={str(pk): str(pair) for pk, pair in current.items()},
            seen=seen,
            labels={str(pk): line.cell.label for pk, line in lines.items()},
        )
        changed = [(lines[pk], current.get(pk, Pair()), cells[pk]) for pk in map(int, changes)]
        for line, _, pair in changed:  # All of these first, so that two cells can swap their readings.
            _withdraw(trail, line, pair, reason)
        for line, before, pair in changed:
            cell = line.cell
            added = Pair(
                *([each for each in pair.sides[side] if each not in before.sides[side]] for side in Side)
            )
            require_usable(by, test.sample, added.spectra, specular, cell.field)
            pair.require_comparable(cell, partly=partly or not pair.spectra)
            _require_unused(cell, added, reason)
            trail.create_all(
                [
                    Assignment(cell=cell, side=side, spectrum=each)
                    for side in Side
                    for each in added.sides[side]
                ]
            )
            leave_inbox(trail, {spectrum.capture for spectrum in added.spectra})
            if pair.is_whole(cell):
                ids = sorted(cell.assignments.filter(superseded=False).values_list("pk", flat=True))
                grade_cell.enqueue(
                    f"Grade {cell.label}", test.key, cell.panel_id, cell=cell.pk, assignments=ids
                )


def set_shade(
    by: User,
    sample: Sample,
    spectrum: Spectrum | None,
    specular: str = "",
    reason: str = "",
    seen: Seen = None,
) -> None:
    """Give a sample its swatch, from a spectrum of its dry, untested fabric."""
    with audited(by.require(Role.TECHNICIAN), "Set the sample's colour", reason) as trail:
        sample.refresh_from_db()
        earlier = shade_of(sample)
        wanted, current = (
            {"shade": describe([each] if each else [])} for each in (spectrum, earlier and earlier.spectrum)
        )
        if not own_changes(wanted, current=current, seen=seen, labels={"shade": "The untested fabric"}):
            return
        if earlier:
            require_reason(reason, "replace the sample's colour")
            trail.update(earlier, superseded=True)
        if spectrum:
            require_usable(by, sample, [spectrum], specular, "shade")
            for use in spectrum.assignments.filter(superseded=False):
                if not use.is_of_untested_fabric:
                    raise Refused(
                        f"{spectrum} is the {use.what.lower()} of {use.cell.test}, not untested fabric.",
                        "shade",
                    )
            trail.create(Shade(sample=sample, spectrum=spectrum))
            leave_inbox(trail, [spectrum.capture])
        trail.update(sample, swatch=spectrum.swatch if spectrum else "")


def require_usable(by: User, sample: Sample, spectra: Sequence[Spectrum], specular: str, field: str) -> None:
    for spectrum in spectra:
        spectrum.refresh_from_db(fields=["specular", "viewing"])
        require_evidence(spectrum, sample, field)
        if Capture.objects.filter(pk=spectrum.capture_id, layout__forgotten=True).exists():
            raise Refused(
                f"{spectrum} was read with a table layout that was withdrawn. Upload it again.", field
            )
        if spectrum.viewing in MAYBE_VIEWING:
            raise Refused(
                f"{spectrum} is CIELAB under no stated light. Confirm {VIEWING}° on its file's page.", field
            )
        if spectrum.viewing != VIEWING:
            raise Refused(
                f"{spectrum} is CIELAB under {spectrum.viewing}°, and must be under {VIEWING}°.", field
            )
    if silent := [spectrum for spectrum in spectra if not spectrum.specular]:
        if not specular:
            raise Refused(
                f"The file does not say whether {silent[0]} is SCI or SCE. Confirm which it is.", "specular"
            )
        confirm_specular(by, silent, specular)


def require_evidence(measured: Spectrum | Capture, sample: Sample, field: str = "") -> None:
    if measured.simulated and not sample.simulated:
        raise Refused(f"{measured} is simulated, so it cannot be used for a real sample.", field)
    if measured.barred:
        raise Refused(
            f"{measured} is kept, but cannot give a result. When it was made: {measured.barred}", field
        )


def _withdraw(trail: Trail, line: Line, kept: Pair, reason: str) -> None:
    supersede(trail, line.computed)
    for assignment in line.cell.assignments.filter(superseded=False).select_related("spectrum"):
        if assignment.spectrum not in kept.sides[Side(assignment.side)]:
            require_reason(reason, f"replace the spectra of {line.cell.label}")
            trail.update(assignment, superseded=True)


def _require_unused(cell: Cell, pair: Pair, reason: str) -> None:
    """One reading of one specimen is evidence for one cell. A second use is nearly always a slip."""
    if shade := Shade.objects.filter(spectrum__in=pair.tested, superseded=False).first():
        raise Refused(f"{cell.label}. {shade} is the untested fabric of {shade.sample.code}.", cell.field)
    # By fingerprint, since an upload may hold a reading that an agent has delivered too.
    uses = Assignment.objects.filter(side=Side.TESTED, superseded=False)
    again = (
        uses.filter(spectrum__fingerprint=each.fingerprint, spectrum__name=each.name).first()
        for each in pair.spectra
    )
    if not reason.strip() and (use := next(filter(None, again), None)):
        raise Refused(
            f"{cell.label}. {use.spectrum} is already the {use.what.lower()} of {use.cell.test} "
            f"({use.cell.label}). Choose another reading, or give a reason to use it again.",
            cell.field,
        )
