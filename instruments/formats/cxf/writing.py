"""From spectra to a CxF3 file."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from lxml import etree
from lxml.etree import _Element as Element

from analysis.colorimetry import Grid
from instruments.formats.cxf.vocabulary import NAMESPACE, SPHERE_GEOMETRIES, UV_FILTERS
from instruments.measurements import Spectrum

_EARLIEST_START = 360  # The schema allows no shorter wavelength, and none has any weight in a colour.
_HIGHEST = 2.9999999  # The schema's limit of 3 is exclusive.


def write(spectra: Iterable[Spectrum]) -> bytes:
    """An object for each spectrum, and a specification for each set of conditions."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    root = etree.Element(f"{{{NAMESPACE}}}CxF", nsmap={"cc": NAMESPACE})
    information = _add(root, "FileInformation")
    _add(information, "Creator", "Tenter")
    _add(information, "CreationDate", now)
    if spectra := [_within_schema(spectrum) for spectrum in spectra]:
        _add_resources(_add(root, "Resources"), spectra, now)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _within_schema(spectrum: Spectrum) -> Spectrum:
    grid = spectrum.grid
    early = len(range(grid.start, _EARLIEST_START, grid.step))
    return replace(
        spectrum,
        grid=Grid(grid.start + early * grid.step, grid.step, grid.count - early),
        reflectance=tuple(min(value, _HIGHEST) for value in spectrum.reflectance[early:]),
    )


def _add_resources(resources: Element, spectra: list[Spectrum], now: str) -> None:
    objects = _add(resources, "ObjectCollection")
    specifications = _add(resources, "ColorSpecificationCollection")
    ids: dict[object, str] = {}
    for number, each in enumerate(spectra, start=1):
        conditions = (each.grid, each.specular, each.aperture, each.uv, each.marked_instrument, each.serial)
        if conditions not in ids:
            ids[conditions] = f"specification{len(ids) + 1}"
            _add_measurement(_add(specifications, "ColorSpecification", Id=ids[conditions]), each)

        kind = "Standard" if each.standard else "Trial"
        element = _add(objects, "Object", ObjectType=kind, Name=each.name, Id=f"object{number}")
        _add(element, "CreationDate", now)
        values = " ".join(f"{value:.8f}" for value in each.reflectance)
        date = {"MeasureDate": each.measured_at.isoformat()} if each.measured_at else {}
        links = {"StartWL": str(each.grid.start), "ColorSpecification": ids[conditions]}
        _add(_add(element, "ColorValues"), "ReflectanceSpectrum", values, **date, **links)


def _add_measurement(specification: Element, spectrum: Spectrum) -> None:
    measurement = _add(specification, "MeasurementSpec")
    _add(measurement, "MeasurementType", "Spectrum_Reflectance")
    _add_geometry(_add(measurement, "GeometryChoice"), spectrum.specular)
    _add(measurement, "WavelengthRange", StartWL=str(spectrum.grid.start), Increment=str(spectrum.grid.step))
    if spectrum.aperture:
        _add(measurement, "Aperture", spectrum.aperture)
    device = _add(measurement, "Device")
    for tag, text in (("Model", spectrum.marked_instrument), ("SerialNumber", spectrum.serial)):
        if text:
            _add(device, tag, text)
    if uv := spectrum.uv:
        _add(device, "DeviceFilter", UV_FILTERS.get(uv, "Filter_Custom"), FilterDescription=f"UV {uv}")


def _add_geometry(choice: Element, specular: str) -> None:
    if specular in SPHERE_GEOMETRIES:
        _add(choice, "SphereGeometry", SPHERE_GEOMETRIES[specular])
    elif specular == "45/0":
        angles = _add(choice, "SingleAngle")
        _add(angles, "SingleAngleConfiguration", "Annular")  # The schema insists on one; this is the usual.
        _add(angles, "IlluminationAngle", "45")
        _add(angles, "MeasurementAngle", "0")
    else:
        _add(choice, "UnknownGeometry", "Unknown")


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", attributes)
    element.text = text
    return element
