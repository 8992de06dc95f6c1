from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np

from analysis.colorimetry import Grid, spectra_to_hex
from instruments import measurements
from instruments.formats import read_spectra
from lims.audit.stale import Seen, own_changes
from lims.audit.trail import audited
from lims.captures.actors import grade_cell
from lims.captures.models import Assignment, Capture, Shade, Side, Spectrum, Specular
from lims.captures.pairs import Pair, describe
from lims.captures.queries import pairs_of, shade_of
from lims.files.services import store
from lims.lab.models import Role, User
from lims.refusals import Conflict, Refused, require_reason
from lims.samples.models import Sample
from lims.testing.models import Cell, Test
from lims.testing.queries import whole_sheet
from lims.testing.readings import supersede
from lims.testing.services import bench_work

MAX_RECORDS = 10_000
COPIED = ("name", "place", "specular", "aperture", "uv", "instrument", "serial", "measured_at", "simulated")


def upload(by: User, name: str, content: bytes) -> tuple[Capture, bool]:
    """The capture, and whether it is new. Damaged records are listed on it, and the rest are kept."""
    by.require(Role.TECHNICIAN)
    export = _read(name, content)
    swatches = _swatches(export.spectra)
    with audited(by, "Uploaded an instrument file") as trail:
        stored = store(trail, name, content)
        if known := Capture.objects.filter(file=stored).first():
            return known, False
        capture = Capture(file=stored, operator=by, at=trail.now, cautions=export.cautions)
        capture.refusals = [asdict(refusal) for refusal in export.refusals]
        capture.simulated = any(spectrum.simulated for spectrum in export.spectra)
        trail.create(capture)
        trail.create_all([_row(capture, *record) for record in zip(export.spectra, swatches, strict=True)])
    return capture, True


def confirm_specular(by: User, spectra: Sequence[Spectrum], specular: str, reason: str = "") -> None:
    """The operator's word for a setting that the file left out."""
    with audited(by.require(Role.TECHNICIAN), "Confirmed the measuring geometry", reason) as trail:
        for spectrum in spectra:
            spectrum.refresh_from_db()
            if spectrum.specular == specular:
                continue
            if spectrum.specular and not spectrum.specular_confirmed_by_id:
                raise Refused(f"The file says that {spectrum} is {spectrum.specular}.", "specular")
            if spectrum.specular:
                if any(
                    uses.filter(superseded=False).exists() for uses in (spectrum.assignments, spectrum.shades)
                ):
                    raise Conflict(
                        f"{spectrum} is in use as {spectrum.specular}. Unassign it first.", "specular"
                    )
                require_reason(reason, f"change {spectrum} from {spectrum.specular}")
            trail.update(spectrum, specular=Specular(specular), specular_confirmed_by=by)


def assign(
    by: User, test: Test, cells: Mapping[int, Pair], specular: str = "", reason: str = "", seen: Seen = None
) -> None:
    """Give cells their spectra, and queue their grading. `specular` confirms any whose file was silent."""
    with bench_work(by, test, "Assigned spectra", reason) as trail:
        lines, current = whole_sheet(test).lines_of(cells), pairs_of(test)
        changed = own_changes(
            {str(pk): str(pair) for pk, pair in cells.items()},
            current={str(pk): str(pair) for pk, pair in current.items()},
            seen=seen,
            labels={str(pk): line.cell.label for pk, line in lines.items()},
        )
        # All that is replaced goes first, so that two cells can swap their readings.
        for line in (lines[int(pk)] for pk in changed if int(pk) in current):
            require_reason(reason, f"replace the spectra of {line.cell.label}")
            supersede(trail, line.computed)
            for assignment in line.cell.assignments.filter(superseded=False):
                trail.update(assignment, superseded=True)
        for cell, pair in ((lines[int(pk)].cell, cells[int(pk)]) for pk, text in changed.items() if text):
            _require_usable(by, test.sample, pair.spectra, specular, cell.field)
            pair.require_comparable(cell)
            _require_unused(cell, pair, reason)
            rows = [
                Assignment(cell=cell, side=side, spectrum=each)
                for side, of in pair.sides.items()
                for each in of
            ]
            ids = [assignment.pk for assignment in trail.create_all(rows)]
            grade_cell.enqueue(f"Grade {cell.label}", test.key, cell.panel_id, cell=cell.pk, assignments=ids)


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
            _require_usable(by, sample, [spectrum], specular, "shade")
            for use in spectrum.assignments.filter(superseded=False):
                if not use.is_of_untested_fabric:
                    raise Refused(
                        f"{spectrum} is the {use.what.lower()} of {use.cell.test}, not untested fabric.",
                        "shade",
                    )
            trail.create(Shade(sample=sample, spectrum=spectrum))
        trail.update(sample, swatch=spectrum.swatch if spectrum else "")


def _read(name: str, content: bytes) -> measurements.Export:
    try:
        export = read_spectra(content)
    except measurements.UnreadableFileError as error:
        raise Refused(f"{name}: {error}", "file") from None
    if len(export.spectra) + len(export.refusals) > MAX_RECORDS:
        raise Refused(f"{name} holds more than {MAX_RECORDS:,} records. Export it in parts.", "file")
    if not export.spectra:
        causes = "; ".join(f"{each.name} ({each.place}): {each.cause}" for each in export.refusals[:5])
        raise Refused(f"{name} holds no record that can be read. {causes}", "file")
    return export


def _swatches(spectra: Sequence[measurements.Spectrum]) -> list[str]:
    on_grid: dict[Grid, list[tuple[float, ...]]] = defaultdict(list)
    for spectrum in spectra:
        on_grid[spectrum.grid].append(spectrum.reflectance)
    colours = {grid: iter(spectra_to_hex(np.array(curves), grid)) for grid, curves in on_grid.items()}
    return [next(colours[spectrum.grid]) for spectrum in spectra]


def _row(capture: Capture, read: measurements.Spectrum, swatch: str) -> Spectrum:
    curve = {"start": read.grid.start, "step": read.grid.step, "reflectance": list(read.reflectance)}
    return Spectrum(capture=capture, swatch=swatch, **curve, **{name: getattr(read, name) for name in COPIED})


def _require_usable(by: User, sample: Sample, spectra: Sequence[Spectrum], specular: str, field: str) -> None:
    for spectrum in spectra:
        spectrum.refresh_from_db(fields=["specular"])
        if spectrum.simulated and not sample.simulated:
            raise Refused(f"{spectrum} is simulated, so it cannot be used for a real sample.", field)
    if silent := [spectrum for spectrum in spectra if not spectrum.specular]:
        if not specular:
            raise Refused(
                f"The file does not say whether {silent[0]} is SCI or SCE. Confirm which it is.", "specular"
            )
        confirm_specular(by, silent, specular)


def _require_unused(cell: Cell, pair: Pair, reason: str) -> None:
    """One reading of one specimen is evidence for one cell. A second use is nearly always a slip."""
    if shade := Shade.objects.filter(spectrum__in=pair.tested, superseded=False).first():
        raise Refused(f"{cell.label}. {shade} is the untested fabric of {shade.sample.code}.", cell.field)
    uses = Assignment.objects.filter(spectrum__in=pair.tested, side=Side.TESTED, superseded=False)
    if not reason.strip() and (use := uses.first()):
        raise Refused(
            f"{cell.label}. {use.spectrum} is already the {use.what.lower()} of {use.cell.test} "
            f"({use.cell.label}). Choose another reading, or give a reason to use it again.",
            cell.field,
        )
