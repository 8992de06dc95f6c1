"""From spectra to CSV."""

import csv
import io
from collections.abc import Sequence

from instruments.formats.table.records import FORMULA
from instruments.measurements import Spectrum

_HEADINGS = ("name", "standard", "specular", "aperture", "uv", "instrument", "serial", "measured_at", "unit")


def write(spectra: Sequence[Spectrum]) -> bytes:
    """A row for each spectrum, in percent, left empty at the wavelengths that only others have."""
    wavelengths = sorted({nm for grid in {each.grid for each in spectra} for nm in grid.wavelengths.tolist()})
    text = io.StringIO()
    # Quoted, so that a spreadsheet set to split at semicolons finds no formula within a name either.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_HEADINGS, *wavelengths])
    for spectrum in spectra:
        values = dict(zip(spectrum.grid.wavelengths.tolist(), spectrum.reflectance, strict=True))
        percent = [round(100 * float(values[nm]), 6) if nm in values else "" for nm in wavelengths]
        writer.writerow([*map(_inert, _details(spectrum)), *percent])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to see UTF-8.


def _details(spectrum: Spectrum) -> list[str]:
    return [
        spectrum.name,
        "yes" if spectrum.standard else "no",
        spectrum.specular,
        spectrum.aperture,
        spectrum.uv,
        spectrum.marked_instrument,
        spectrum.serial,
        spectrum.measured_at.isoformat() if spectrum.measured_at else "",
        "percent",
    ]


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text
