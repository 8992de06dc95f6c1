import pytest

from analysis.colorimetry import Grid
from instruments.formats import read_spectra


def values(percent="2.5000000e+001", count=31):
    return " ".join([percent] * count)


def colour(header, name, *angles):
    lines = "".join(f"ANGL={angle}\n" for angle in angles)
    return f"[{header}]\nNAME={name}\n[MEASUREMENT]\nTIME=1\nINST=SP64\n{lines}"


def read(*sections):
    return read_spectra(f"[FILE INFO]\nANGLE=InEx\n[CUSTOMER]\nIDNT=1\n{''.join(sections)}".encode())


def test_a_pair_is_two_records_of_one_name():
    export = read(
        colour("COLORANT", "Dye", f"In {values()}"),
        colour("STANDARD", "Gold", f"In {values()}", f"Ex {values('21.5')}"),
        colour("SAMPLE", "Lot 1", f"45 {values('20,5')}"),
    )
    assert export.refusals == []
    assert [(each.name, each.specular, each.standard, each.reflectance) for each in export.spectra] == [
        ("Gold", "SCI", True, (0.25,) * 31),
        ("Gold", "SCE", True, (0.215,) * 31),
        ("Lot 1", "45/0", False, (0.205,) * 31),
    ]
    assert {(each.grid, each.instrument) for each in export.spectra} == {(Grid(400, 10, 31), "SP64")}


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (colour("SAMPLE", "Lot", f"In {values(count=30)}"), "holds 30 values"),
        (colour("SAMPLE", "Lot", f"In {values()[:-2]}"), "cut off"),
        (colour("SAMPLE", "Lot", f"In {values('0.25')}"), "look like fractions"),
        (colour("SAMPLE", "Lot", f"In nan {values(count=30)}"), "value 1, “nan”, is not a number"),
        (colour("SAMPLE", "Lot", f"110 {values()}"), "angle “110”"),
        (colour("SAMPLE", "Lot"), "no ANGL line"),
        (colour("SAMPLE", "", f"In {values()}"), "with a NAME"),
        ("[SAMPLE]\nNAME=Lot\n", "no [MEASUREMENT]"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_record_costs_only_itself(damaged, cause):
    export = read(damaged, colour("SAMPLE", "Sound", f"In {values()}"))
    assert [each.name for each in export.spectra] == ["Sound"]
    assert [cause in each.cause for each in export.refusals] == [True]
