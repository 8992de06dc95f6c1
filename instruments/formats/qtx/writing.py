"""From spectra to a QTX file."""

from collections.abc import Iterable

from instruments.formats.qtx.viewing import Viewing, format_viewing
from instruments.measurements import SIMULATOR, Spectrum


def write(spectra: Iterable[Spectrum]) -> bytes:
    """A UTF-8 file: the first spectrum is its standard and the rest are batches, whose names may repeat."""
    standard, *batches = spectra
    lines = ["[STANDARD_DATA 0]", *_entries("STD_", standard)]
    for number, batch in enumerate(batches):
        lines += [f"[BATCH_DATA {number}]", f"STD_NAME={standard.name}", *_entries("BAT_", batch)]
    text = "".join(f"{line}\r\n" for line in lines)
    # Without a byte-order mark, Windows programs take anything beyond ASCII for their own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _entries(prefix: str, spectrum: Spectrum) -> list[str]:
    entries = {
        "NAME": spectrum.name,
        "DATETIME": int(spectrum.measured_at.timestamp()) if spectrum.measured_at else "",
        "REFLPOINTS": spectrum.grid.count,
        "REFLINTERVAL": spectrum.grid.step,
        "REFLLOW": spectrum.grid.start,
        "VIEWING": format_viewing(Viewing(spectrum.specular, spectrum.aperture, spectrum.uv)),
        # The format has no other place for the mark, and a simulated spectrum must never lose it.
        "INST_TYPE": SIMULATOR if spectrum.simulated else spectrum.instrument,
        "INSTRUMENT_SERIAL_NO": spectrum.serial,
        "R": "".join(f"{100 * value:.6f}," for value in spectrum.reflectance),
    }
    return [f"{prefix}{key}={value}" for key, value in entries.items()]
