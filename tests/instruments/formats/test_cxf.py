import pytest

from analysis.colorimetry import Grid
from instruments import UnreadableFileError
from instruments.formats import markup, read_spectra

LAB = '<ColorCIELab ColorSpecification="in"><L>57</L><A>1.5</A><B>-2</B></ColorCIELab>'


def spectrum(specification="in", values="0.25 " * 16, start=""):
    return f'<ReflectanceSpectrum ColorSpecification="{specification}" {start}>{values}</ReflectanceSpectrum>'


def item(name, *values, kind="Trial"):
    return (
        f'<Object Name="{name}" ObjectType="{kind}"><ColorValues>{"".join(values)}</ColorValues></Object>\n'
    )


def specification(name, geometry, wavelengths='<WavelengthRange StartWL="400" Increment="20"/>'):
    return (
        f'<ColorSpecification Id="{name}">'
        "<TristimulusSpec><Illuminant>D50</Illuminant><Observer>2_Degree</Observer></TristimulusSpec>"
        f"<MeasurementSpec><GeometryChoice><SphereGeometry>{geometry}</SphereGeometry></GeometryChoice>"
        f"{wavelengths}</MeasurementSpec></ColorSpecification>"
    )


def cxf(*objects):
    return (
        '<CxF xmlns="http://colorexchangeformat.com/CxF3-core"><Resources>\n'
        f"<ObjectCollection>{''.join(objects)}</ObjectCollection><ColorSpecificationCollection>"
        f"{specification('in', 'Specular_Included')}{specification('ex', 'Specular_Excluded')}"
        f"{specification('bare', 'Diffuse', '')}</ColorSpecificationCollection></Resources></CxF>"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_spectra_are_preferred_and_cielab_keeps_its_viewing(encoding):
    text = cxf(item("Żółć", LAB, spectrum(), spectrum("ex"), kind="Standard"), item("Lot", LAB))
    included, excluded, lot = read_spectra(text.encode(encoding)).spectra
    assert [(each.name, each.specular, each.standard) for each in (included, excluded, lot)] == [
        ("Żółć", "SCI", True),
        ("Żółć", "SCE", True),
        ("Lot", "SCI", False),
    ]
    assert (included.grid, included.reflectance) == (Grid(400, 20, 16), (0.25,) * 16)
    assert (lot.lab, lot.viewing, lot.place) == ((57, 1.5, -2), "D50/2", "line 3")


def test_a_spectrum_that_ends_at_680_nm_is_carried_on_with_a_caution():
    short = spectrum(values="0.25 " * 15 + "0.5", start='StartWL="380"')
    export = read_spectra(cxf(item("Navy", short)).encode())
    assert (export.spectra[0].grid, export.spectra[0].reflectance[-3:]) == (
        Grid(380, 20, 17),
        (0.25, 0.5, 0.5),
    )
    assert "end at 680 nm" in export.cautions[0]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (spectrum(values="0.25 " * 15), "holds 15 values, but others of its specification hold 16"),
        (spectrum("ex", "0.25 " * 14), "400–660 nm is too narrow"),
        (spectrum(values="25 " * 16), "2500 % at 400 nm"),
        (spectrum(values="NaN " * 16), "is not a number"),
        (spectrum("bare", start='StartWL="400"'), "Increment of its WavelengthRange is missing"),
        (spectrum("lost"), "“lost”, is not in the file"),
        (LAB.replace("<A>1.5</A>", ""), "A is missing"),
        ("", "neither reflectance nor CIELAB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_damaged_object_costs_only_itself(values, cause):
    export = read_spectra(cxf(item("Damaged", values), item("Sound", spectrum())).encode())
    assert [each.name for each in export.spectra] == ["Sound"]
    assert [(each.name, cause in each.cause) for each in export.refusals] == [("Damaged", True)]


def test_a_file_that_is_cut_off_is_unreadable():
    with pytest.raises(UnreadableFileError, match="cut off"):
        read_spectra(cxf(item("Navy", spectrum())).encode()[:-30])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_never_expanded(encoding):
    text = '<!DOCTYPE CxF [<!ENTITY a "Navy">]>' + cxf(item("&a;", spectrum()))
    with pytest.raises(UnreadableFileError, match="DOCTYPE"):
        read_spectra(text.encode(encoding))


def test_too_many_tags_are_refused_unparsed():
    with pytest.raises(UnreadableFileError, match="XML tags"):
        read_spectra(cxf("<a>" * markup.MAX_TAGS).encode())
