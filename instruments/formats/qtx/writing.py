"""From spectra to a QTX file."""

from collections.abc import Iterable

from instruments.formats.qtx.viewing import Viewing, format_viewing
from instruments.measurements import Spectrum


def write(spectra: Iterable[Spectrum]) -> bytes:
    """A UTF-8 file, in which each batch belongs to the standard before it, if there is one."""
    lines: list[str] = []
    standards: set[str] = set()
    standard, batches = "", 0
    for spectrum in spectra:
        # Standards are known by name, so one whose name is taken can only be a batch.
        if spectrum.standard and spectrum.name not in standards:
            lines += [f"[STANDARD_DATA {len(standards)}]", *_entries("STD_", spectrum)]
            standards.add(spectrum.name)
            standard, batches = spectrum.name, 0
        else:
            link = f"STD_NAME={standard or spectrum.name}"
            lines += [f"[BATCH_DATA {batches}]", link, *_entries("BAT_", spectrum)]
            batches += 1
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
        "INST_TYPE": spectrum.marked_instrument,
        "INSTRUMENT_SERIAL_NO": spectrum.serial,
        "R": "".join(f"{100 * value:.6f}," for value in spectrum.reflectance),
    }
    return [f"{prefix}{key}={value}" for key, value in entries.items()]
