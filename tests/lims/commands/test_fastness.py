import json

import pytest

from lims.commands import main

STAIN = "staining --reference 95,0,1 --tested 90,6,-2"


def fastness(arguments):
    return main(["fastness", *arguments.split()])


@pytest.mark.parametrize(
    ("arguments", "formula", "value", "grade"),
    [
        (STAIN, "ISO 105-A04", 3.5806, "3-4"),
        (f"{STAIN} --formula A11", "ISO 105-A11", 3.0717, "3"),
        ("change --reference 35,8,-40 --tested 37,5,−36", "ISO 105-A05", 3.4237, "3-4"),
    ],
)
def test_json_gives_formula_value_and_grade(arguments, formula, value, grade, capsys):
    assert fastness(f"{arguments} --json") == 0
    expected = {"formula": formula, "value": value, "grade": grade}
    assert json.loads(capsys.readouterr().out) == pytest.approx(expected, abs=1e-4)


def test_the_table_gives_the_same(capsys):
    fastness(STAIN)
    assert capsys.readouterr().out.splitlines()[-1].split() == ["ISO", "105-A04", "3.58", "3-4"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("staining --reference 95,0 --tested 90,6,-2", "three numbers"),
        ("staining --reference 95,5,0,1 --tested 90,6,-2", "decimal points"),
        ("staining --reference 955,0,1 --tested 90,6,-2", "not a colour"),
        ("staining --reference 95,0,1 --tested 90,nan,-2", "not a colour"),
        ("change --reference 95,0,1 --tested 90,6,-2 --formula A11", "invalid choice"),
        ("", "staining,change"),
    ],
)
def test_bad_input_is_explained(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        fastness(arguments)
    assert message in capsys.readouterr().err
