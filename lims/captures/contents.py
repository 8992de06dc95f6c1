"""Reads a capture's file into what the lab records of it. It writes nothing, so it needs no lock."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from typing import Any, BinaryIO

import numpy as np

from analysis.colorimetry import Grid, lab_to_hex, spectra_to_hex
from instruments import formats, measurements
from instruments.formats import weighing
from instruments.measurements import Colour, UnreadableFileError
from lims.captures.models import MAYBE_VIEWING, VIEWING, Layout, Spectrum, State
from lims.equipment.models import Equipment, Kind

MAX_RECORDS = 10_000
MAX_WEIGHING_BYTES = 1000
COPIED = ("name", "place", "specular", "aperture", "uv", "instrument", "serial", "measured_at", "simulated")

Record = measurements.Spectrum | Colour


@dataclass
class Contents:
    facts: dict[str, Any]  # Values for the capture's own fields.
    spectra: list[Spectrum] = field(default_factory=list)  # Unsaved.
    standards: set[str] = field(default_factory=set)  # The fingerprints of those that are standards.
    echoes: list[Spectrum] = field(default_factory=list)  # Those that may be earlier readings again.
    preview: tuple[str, bytes] | None = None  # Its extension and bytes.

    @property
    def state(self) -> str:
        return str(self.facts.get("state", State.READ))


def contents_of(file: BinaryIO, kind: str, equipment: Equipment | None) -> Contents:
    try:
        return _READERS[kind](file, equipment)
    except formats.UnfamiliarTableError as error:
        return Contents({"state": State.UNMAPPED, "cause": str(error)})
    except UnreadableFileError as error:
        return Contents({"state": State.REFUSED, "cause": str(error)})


def _colours(file: BinaryIO, equipment: Equipment | None) -> Contents:
    data, layout = file.read(formats.MAX_BYTES + 1), None
    try:
        export = formats.read_spectra(data)
    except formats.UnfamiliarTableError as table:
        if not (layout := Layout.objects.filter(signature=table.signature, forgotten=False).first()):
            raise
        export = formats.read_spectra(data, {table.signature: formats.Layout.model_validate(layout.columns)})
    require_records(export)
    rows = list(_rows(export.spectra))
    facts = {
        "refusals": [asdict(refusal) for refusal in export.refusals],
        "cautions": export.cautions,
        "layout": layout,
    }
    standards = {row.fingerprint for row, record in zip(rows, export.spectra, strict=True) if record.standard}
    return Contents(facts | {"simulated": any(row.simulated for row in rows)}, rows, standards)


def require_records(export: measurements.Export) -> None:
    if len(export.spectra) + len(export.refusals) > MAX_RECORDS:
        raise UnreadableFileError(f"It holds more than {MAX_RECORDS:,} records. Export it in parts.")
    if not export.spectra:
        causes = "; ".join(f"{each.name} ({each.place}): {each.cause}" for each in export.refusals[:5])
        raise UnreadableFileError(f"It holds no record that can be read. {causes}")


def apply_settings(rows: Sequence[Spectrum], equipment: Equipment) -> None:
    """Apart from reading, since an upload's instrument may be known only from what the file says."""
    _mark_spares(rows, equipment.paired_specular)
    for row in rows:
        if equipment.unstated_viewing and row.viewing in MAYBE_VIEWING:
            row.viewing = VIEWING


def _mark_spares(rows: Sequence[Spectrum], used: str) -> None:
    """Two neighbours of one name, one SCI and one SCE, are one capture."""
    unpaired = None
    for row in rows:
        if unpaired and unpaired.name == row.name and {unpaired.specular, row.specular} == {"SCI", "SCE"}:
            (unpaired if row.specular == used else row).spare = True
            unpaired = None
        else:
            unpaired = row


def _rows(records: Sequence[Record]) -> Iterator[Spectrum]:
    repeats: Counter[object] = Counter()
    for record, swatch in zip(records, swatches_of(records), strict=True):
        row = Spectrum(swatch=swatch, **{name: getattr(record, name) for name in COPIED})
        if isinstance(record, Colour):
            row.given_lab, row.viewing = list(record.lab), record.viewing
        else:
            row.start, row.step = record.grid.start, record.grid.step
            row.reflectance, row.viewing = list(record.reflectance), VIEWING
        identity = repr(
            (row.instrument, row.serial, row.measured_at, row.specular, row.reflectance, row.given_lab)
        )
        repeats[identity] += 1
        row.fingerprint = blake2b(f"{identity} {repeats[identity]}".encode(), digest_size=16).hexdigest()
        yield row


def swatches_of(records: Sequence[Record]) -> list[str]:
    """One matrix product for each grid."""
    grids = [None if isinstance(record, Colour) else record.grid for record in records]
    values: dict[Grid | None, list[Sequence[float]]] = defaultdict(list)
    for grid, record in zip(grids, records, strict=True):
        values[grid].append(record.lab if isinstance(record, Colour) else record.reflectance)
    colours = {
        grid: iter(spectra_to_hex(np.array(rows), grid) if grid else lab_to_hex(np.array(rows)))
        for grid, rows in values.items()
    }
    return [next(colours[grid]) for grid in grids]


def _photo(file: BinaryIO, equipment: Equipment | None) -> Contents:
    from instruments.formats import raw  # Native code, which only a worker runs.

    photo = raw.read(file)
    return Contents(
        {"details": photo.details, "simulated": photo.simulated}, preview=("jpg", photo.preview())
    )


def _scan(file: BinaryIO, equipment: Equipment | None) -> Contents:
    from instruments.formats import volume

    scan = volume.read(file, equipment.spacing, equipment.axes) if equipment else volume.read(file)
    return Contents({"details": scan.details, "simulated": scan.simulated}, preview=("png", scan.preview()))


def _weighing(file: BinaryIO, equipment: Equipment | None) -> Contents:
    return Contents({"grams": weighing.read(file.read(MAX_WEIGHING_BYTES))})


_READERS: dict[str, Callable[[BinaryIO, Equipment | None], Contents]] = {
    Kind.SPECTROPHOTOMETER: _colours,
    Kind.CAMERA: _photo,
    Kind.OCT: _scan,
    Kind.BALANCE: _weighing,
}
