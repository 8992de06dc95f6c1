"""From CxF3 objects to spectra, or to colours where an object has only CIELAB."""

import re
from collections import Counter, defaultdict
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from analysis.colorimetry import Grid
from instruments.formats import markup
from instruments.formats.conditions import stated_aperture, stated_time, stated_uv
from instruments.formats.cxf.vocabulary import NAMESPACE, SPHERE_GEOMETRIES, UV_FILTERS
from instruments.formats.numerals import listed_numbers, number, required_number
from instruments.measurements import (
    Colour,
    Export,
    Refusal,
    Spectrum,
    UnreadableFileError,
    is_simulator,
    printable,
)

_CC = {"cc": NAMESPACE}
_SPECULAR = {theirs: ours for ours, theirs in SPHERE_GEOMETRIES.items()}
_UV = {theirs: ours for ours, theirs in UV_FILTERS.items()}
_OBSERVERS = {"2_Degree": "2", "10_Degree": "10"}
# X-Rite's ColorPort stops at 680 nm. What lies beyond carries under 1 % of X, Y or Z in daylight.
_SHORTEST_END, _END = 680, 700


def recognises(data: bytes) -> bool:
    text = markup.ascii_of(data)
    return bool(re.match(rb"[\s\xef\xbb\xbf\xfe\xff]*<", text)) and NAMESPACE.encode() in text


def read(data: bytes) -> Export:
    markup.check_bounded(data)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFileError(
            f"The CxF3 file is damaged or cut off: {printable(error.msg)}. Export it again."
        ) from error
    return _Document(root).read()


class _Specification:
    """A ColorSpecification: what the measurements that refer to it have in common."""

    def __init__(self, element: Element) -> None:
        self.kind = _text(element, ".//cc:MeasurementType")
        wavelengths = element.find(".//cc:WavelengthRange", _CC)
        self.start = "" if wavelengths is None else wavelengths.get("StartWL", "")
        self.step = "" if wavelengths is None else wavelengths.get("Increment", "")

        illuminant = _text(element, ".//cc:Illuminant")[:8] or "Custom"
        observer = _OBSERVERS.get(_text(element, ".//cc:Observer"), "custom")
        says_viewing = element.find("cc:TristimulusSpec", _CC) is not None
        self.viewing = f"{illuminant}/{observer}" if says_viewing else ""

        angles = {
            number(_text(element, f".//cc:SingleAngle/cc:{end}Angle"))
            for end in ("Illumination", "Measurement")
        }
        uv_filter = element.find(".//cc:DeviceFilter", _CC)
        described = "" if uv_filter is None else uv_filter.get("FilterDescription", "")
        model = _text(element, ".//cc:Device/cc:Model")
        self.conditions: dict[str, Any] = {
            "specular": "45/0"
            if angles == {45, 0}
            else _SPECULAR.get(_text(element, ".//cc:SphereGeometry"), ""),
            "aperture": stated_aperture(_text(element, ".//cc:Aperture")),
            "uv": stated_uv(described) or _UV.get(_text(element, ".//cc:DeviceFilter"), ""),
            "instrument": f"{_text(element, './/cc:Device/cc:Manufacturer')} {model}".strip(),
            "serial": _text(element, ".//cc:Device/cc:SerialNumber"),
            "simulated": is_simulator(model),
        }


class _Document:
    def __init__(self, root: Element) -> None:
        self.objects = root.findall(".//cc:ObjectCollection/cc:Object", _CC)
        self.specifications = {
            element.get("Id"): _Specification(element)
            for element in root.findall(".//cc:ColorSpecificationCollection/cc:ColorSpecification", _CC)
        }
        # No count is declared, so a lost value shows only against the spectra that were measured alike.
        counts: defaultdict[object, Counter[int]] = defaultdict(Counter)
        for spectrum in root.findall(".//cc:ReflectanceSpectrum", _CC):
            counts[_kin(spectrum)][len((spectrum.text or "").split())] += 1
        self.usual_counts = {
            kin: max((n, count) for count, n in seen.items())[1] for kin, seen in counts.items()
        }
        self.short_ends: set[int] = set()

    def read(self) -> Export:
        export = Export()
        for element in self.objects:
            name, place = printable(element.get("Name", "")), f"line {element.sourceline}"
            standard = element.get("ObjectType", "").casefold() in ("standard", "target")
            spectra = element.findall("cc:ColorValues/cc:ReflectanceSpectrum", _CC)
            measurements = spectra or element.findall("cc:ColorValues/cc:ColorCIELab", _CC)
            if not measurements:
                export.refusals.append(Refusal(name, place, "it has neither reflectance nor CIELAB"))
            for measurement in measurements:
                with export.refusing(name, place):
                    record = self._spectrum if spectra else self._colour
                    export.spectra.append(record(measurement, name=name, place=place, standard=standard))
        if self.short_ends:
            export.cautions.append(
                f"Spectra end at {min(self.short_ends)} nm. Their last value is repeated to {_END} nm, "
                "as ASTM E308 does for wavelengths that were not measured."
            )
        return export

    def _spectrum(self, element: Element, **identity: Any) -> Spectrum:
        specification = self._specification(element, identity["name"])
        values = listed_numbers(element.text or "")
        if len(values) != (usual := self.usual_counts[_kin(element)]):
            raise ValueError(f"it holds {len(values)} values, but others of its specification hold {usual}")
        if not values:
            raise ValueError("its ReflectanceSpectrum is empty")
        start = _nanometres(element.get("StartWL") or specification.start, "StartWL")
        step = _nanometres(specification.step, "the Increment of its WavelengthRange")
        if _SHORTEST_END <= (end := start + step * (len(values) - 1)) < _END:
            values += values[-1:] * len(range(end, _END, step))
            self.short_ends.add(end)
        return Spectrum(
            grid=Grid(start, step, len(values)),
            reflectance=tuple(values),
            measured_at=stated_time(element.get("MeasureDate", "")),
            **identity,
            **specification.conditions,
        )

    def _colour(self, element: Element, **identity: Any) -> Colour:
        specification = self._specification(element, identity["name"])
        lightness, a, b = (required_number(_text(element, f"cc:{axis}"), axis) for axis in "LAB")
        return Colour(
            lab=(lightness, a, b), viewing=specification.viewing, **identity, **specification.conditions
        )

    def _specification(self, element: Element, name: str) -> _Specification:
        if not name:
            raise ValueError("the object has no Name")
        reference = element.get("ColorSpecification", "")
        if reference not in self.specifications:
            raise ValueError(f"its ColorSpecification, “{reference[:40]}”, is not in the file")
        specification = self.specifications[reference]
        if re.search("Transmittance|Emissive", specification.kind):
            raise ValueError(f"it is a measurement of the kind {specification.kind[:40]}, not of reflectance")
        return specification


def _kin(spectrum: Element) -> object:
    return spectrum.get("ColorSpecification"), spectrum.get("StartWL")


def _text(element: Element, path: str) -> str:
    return printable(element.findtext(path, "", _CC))


def _nanometres(text: str, label: str) -> int:
    value = required_number(text.strip(), label)
    if not (value.is_integer() and value > 0):
        raise ValueError(f"{label}, {value:g}, is not a whole number of nanometres")
    return int(value)
