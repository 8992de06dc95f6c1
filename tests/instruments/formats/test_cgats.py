import pytest

from analysis.colorimetry import Grid
from instruments import UnreadableFileError
from instruments.formats import read_spectra


def cgats(keywords="", band="SPECTRAL_NM_{}", value="25.00"):
    bands = "\t".join(band.format(nm) for nm in range(400, 701, 20))
    values = "\t".join([value] * 16)
    return (
        f'CGATS.17\nORIGINATOR "Bench\tone" # a comment\n{keywords}\n'
        f"BEGIN_DATA_FORMAT\nSAMPLE_ID\t\tSAMPLE_NAME\tLAB_L LAB_A LAB_B\n{bands}\t\nEND_DATA_FORMAT\n"
        f"NUMBER_OF_SETS 2\nBEGIN_DATA\n"
        f'1\t"Navy #2"\t57 0 0\t{values}\n2\tRed\t57 0 0\t{values} # dry\nEND_DATA\n'
    )


def read(text):
    return read_spectra(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        *(cgats(band=f"{prefix}{{}}") for prefix in ("nm", "NM_", "SPECTRAL_", "R_", "SPEC_")),
        cgats(value="0.25"),
        cgats(value="25,0"),
        cgats().replace("CGATS.17\n", ""),
        cgats().replace("\n", "\r"),
        cgats().replace("57 0 0\t", "57 0 0\n"),
        cgats() + "CAL\nBEGIN_DATA_FORMAT\nRGB_I RGB_R\nEND_DATA_FORMAT\nBEGIN_DATA\n0 0\nEND_DATA\n",
    ],
    ids=range(11),
)
def test_dialects_read_the_same(text):
    export = read(text)
    assert (export.refusals, export.cautions) == ([], [])
    assert [(each.name, each.grid, each.reflectance) for each in export.spectra] == [
        (name, Grid(400, 20, 16), (0.25,) * 16) for name in ("Navy #2", "Red")
    ]


def test_keywords_give_the_conditions():
    first, _ = read(cgats('MEASUREMENT_GEOMETRY "0/45"\nINSTRUMENTATION "Bench 600"\nSERIAL 0042')).spectra
    assert (first.specular, first.instrument, first.serial) == ("45/0", "Bench 600", "0042")


@pytest.mark.parametrize(
    ("keywords", "viewing"),
    [
        ('ILLUMINANT "D50"\nOBSERVER "10"', "D50/10"),
        ('WEIGHTING_FUNCTION "ILLUMINANT, A"\nWEIGHTING_FUNCTION "OBSERVER, 2 degree"', "A/2"),
        ('MEASUREMENT_SOURCE "Illumination=D65\tObserverAngle=10°\tFilter=No"', "D65/10"),
        ('MEASUREMENT_SOURCE "D50"', ""),
    ],
)
def test_cielab_alone_keeps_its_viewing(keywords, viewing):
    first, _ = read(cgats(keywords, band="OTHER_{}")).spectra
    assert (first.lab, first.viewing) == ((57, 0, 0), viewing)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (cgats()[:-19], "cut off here"),
        (cgats().replace("Red\t57", "Red"), "only 20 cells for 21 columns"),
        (cgats().replace("Red", "Red 2"), "22 cells for 21 columns"),
        (cgats().replace("\n2\t", "\n# 2\t"), "declares 2 records, but the table holds 1"),
    ],
    ids=["cut", "lost value", "unquoted name", "lost record"],
)
def test_damage_is_reported(text, cause):
    export = read(text)
    assert [each.name for each in export.spectra] == ["Navy #2"]
    assert [cause in each.cause for each in export.refusals] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (cgats('DEVICE_CLASS "DISPLAY"'), "display"),
        (cgats(band="X_{}").replace("LAB_", "XYZ_"), "no spectral"),
    ],
    ids=["display", "no colour"],
)
def test_a_file_of_something_else_is_unreadable(text, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(text)
