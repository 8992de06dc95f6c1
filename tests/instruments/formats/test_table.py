import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from analysis.colorimetry import Grid
from instruments import UnreadableFileError
from instruments.formats import Layout, UnfamiliarTableError, read_spectra
from instruments.formats.table.cells import MAX_ROWS
from instruments.formats.table.workbook import MAX_UNPACKED

WAVELENGTHS = range(400, 701, 20)
NAVY = [f"{10.25 + band}" for band in range(16)]
RED = [f"{40.25 + 2 * band}" for band in range(16)]
SPECTRA = [
    ("Navy", Grid(400, 20, 16), pytest.approx([0.1025 + 0.01 * band for band in range(16)])),
    ("Red", Grid(400, 20, 16), pytest.approx([0.4025 + 0.02 * band for band in range(16)])),
]
CELLS = [["Name", *WAVELENGTHS], ["Navy", *NAVY], ["Red", *RED]]


def table(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


ROWS = table(CELLS)
COLUMNS = table(zip(*CELLS, strict=True)).replace("Name", "Wavelength")
LAB = "Name,L,a,b\nNavy,22.25,1.25,-18.25\nRed,45.25,58.25,30.25\n"


def read(text, *layouts):
    return read_spectra(text.encode(), *layouts)


def spectra(export):
    assert export.refusals == []
    return [(each.name, each.grid, each.reflectance) for each in export.spectra]


def unfamiliar(text):
    with pytest.raises(UnfamiliarTableError) as raised:
        read(text)
    return raised.value


def each_value(rewrite):
    return lambda text: re.sub(r"[0-9]+\.25", lambda value: rewrite(value[0]), text)


def each_wavelength(form):
    return lambda text: re.sub(r"[4-7][0-9]0", lambda nm: form.format(nm[0]), text)


HABITS = {
    "clean": lambda text: text,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "   "),
    "padding": lambda text: text.replace(",", " , "),
    "quoted decimal commas": each_value(lambda value: f'"{value}"'.replace(".", ",")),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,\n\n"),
    "empty columns": lambda text: re.sub("(?m)^(.+)$", r",\1,,", text),
    "title": lambda text: f"Lab dips, 100% cotton\nOperator,3,Room,12\n\n{text}",
    "capitals": lambda text: text[:20].upper().replace("NAVY", "Navy").replace("RED", "Red") + text[20:],
    "footnote": lambda text: f"{text}\nChecked on 3 May\n",
}
SPECTRAL_HABITS = {
    "400 nm": each_wavelength("{} nm"),
    "R400": each_wavelength("R{}"),
    "%R (400nm)": each_wavelength("%R ({}nm)"),
    "exponents": each_wavelength("{}e+00"),
    "400.0": each_wavelength("{}.0"),
    "percent signs": each_value("{} %".format),
    "fractions": each_value(lambda value: f"{float(value) / 100:.4f}"),
}


class TestHabits:
    @pytest.mark.parametrize("text", [ROWS, COLUMNS], ids=["rows", "columns"])
    @pytest.mark.parametrize("habit", HABITS | SPECTRAL_HABITS)
    def test_spectra_read_the_same(self, text, habit):
        assert spectra(read((HABITS | SPECTRAL_HABITS)[habit](text))) == SPECTRA

    @pytest.mark.parametrize("habit", HABITS)
    def test_cielab_reads_the_same(self, habit):
        export = read(HABITS[habit](LAB.replace("-", "")))
        assert [(each.name, each.lab, each.viewing) for each in export.spectra] == [
            ("Navy", (22.25, 1.25, 18.25), ""),
            ("Red", (45.25, 58.25, 30.25), ""),
        ]

    @pytest.mark.parametrize(
        "text",
        [
            table(row[::-1] for row in CELLS),
            table(CELLS[:2]) + "Second day\n" + table(row[::-1] for row in CELLS[::2]),
            table(zip(CELLS[1], ["nm", *WAVELENGTHS], CELLS[2], strict=True)),
            f"{ROWS}Total{',90.5' * 16}\n",
            COLUMNS.replace("Red\n", "Red\nnm,%,%\n"),
            COLUMNS.replace("Wavelength", "").replace("Red\n", "Red\nnm,%R,%R\n"),
            table([count or "No", line] for count, line in enumerate(COLUMNS.split())),
        ],
        ids=[
            "reversed",
            "joined files",
            "wavelengths second",
            "total",
            "units",
            "names over units",
            "numbered rows",
        ],
    )
    def test_other_arrangements_read_the_same(self, text):
        assert spectra(read(text)) == SPECTRA

    def test_spectra_may_be_named_like_wavelengths(self):
        text = table([["nm", *range(401, 411)], *([nm, *["25.0"] * 10] for nm in WAVELENGTHS)])
        assert [each.name for each in read(text).spectra] == [str(lot) for lot in range(401, 411)]

    def test_a_named_row_without_values_is_mentioned(self):
        assert read(f"{LAB}Teal,,,\n").cautions == ["“Teal” (line 4) is no measurement and was passed over."]


class TestConditions:
    @pytest.mark.parametrize(
        ("heading", "cell", "specular"),
        [
            ("Specular", "excluded", "SCE"),
            ("Property", "INCLUDED", "SCI"),
            ("Mode", "sce", "SCE"),
            ("Specular", "ＳＣＩ", "SCI"),
            ("Geometry", "45°a:0°", "45/0"),
            ("UV", "included", ""),
        ],
    )
    def test_specular(self, heading, cell, specular):
        assert read(f"Name,{heading},L,a,b\nNavy,{cell},22,1,-18\n").spectra[0].specular == specular

    def test_a_geometry_that_is_not_understood_is_mentioned(self):
        [caution] = read("Name,Specular,L,a,b\nNavy,on,22,1,-18\n").cautions
        assert caution.startswith("“on” (line 2) is not SCI")

    def test_specular_under_the_names_of_columns(self):
        export = read(COLUMNS.replace("Red\n", "Navy\nSpecular,SCI,SCE\n"))
        assert [(each.name, each.specular) for each in export.spectra] == [("Navy", "SCI"), ("Navy", "SCE")]

    @pytest.mark.parametrize(
        ("text", "viewing"),
        [
            ("Name,L*(D65),a*(D65),b*(D65)\nNavy,22,1,-18\n", "D65/?"),
            ("Name,L* F11/10,a* F11/10,b* F11/10\nNavy,22,1,-18\n", "F11/10"),
            ("Name,L,a,b,Illuminant,Observer\nNavy,22,1,-18,A,2\n", "A/2"),
            ("Name,L,a,b,Illuminant/Observer\nNavy,22,1,-18,TL84/10°\n", "TL84/10"),
            ("D65/10\nName,L,a,b,Condition\nNavy,22,1,-18,D50/2\n", "D50/2"),
            ("Name,L,a,b,Ill-Obs\nNavy,22,1,-18,F02-10\n", "F2/10"),
            ("D65/10\nName,L,a,b,Illuminant\nNavy,22,1,-18,Horizon\n", "HORIZON/10"),
            (f"Illuminant: D65, 10 degree observer\n{LAB}", "D65/10"),
            (f"Lot A, washed at 10 °C on 2/10/2024\n{LAB}", ""),
        ],
    )
    def test_viewing(self, text, viewing):
        assert read(text).spectra[0].viewing == viewing

    def test_differences_and_rgb_are_not_cielab(self):
        [colour] = read("Name,R,G,B,ΔL*,da*,L*,a*,b*\nNavy,9,8,70,0.1,0.2,22,1,−18\n").spectra
        assert colour.lab == (22, 1, -18)


class TestDamage:
    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (ROWS.replace("50.25", ""), "value at 500 nm is missing"),
            (COLUMNS.replace("50.25", "n/a"), "500 nm, “n/a”, is not a number"),
            (ROWS.replace("50.25,", ""), "only 16 cells for 17 columns"),
            (ROWS.replace("50.25", "50,25"), "18 cells for 17 columns"),
            (ROWS.replace("50.25", "5025"), "5025 % at 500 nm"),
            (ROWS[:-2], "cut off at “70.2”"),
            (COLUMNS[:-5], "cut off at “7”"),
            (ROWS.replace("Red", ""), "name is missing"),
            (table([*CELLS[:2], ["Red", *[0.5] * 16]]), "looks like fraction, but the table's is percent"),
            (table([*CELLS[:2], ["Red", "50%", *[0.5] * 15]]), "only some values have a % sign"),
            (table([*row, kind] for row, kind in zip(CELLS, ["Kind", "%R", "K/S"], strict=True)), "“K/S”"),
            (LAB.replace("45.25", "4525"), "L* 4525 is outside"),
            (LAB.replace("Red,45.25,58.25,30.25", "Red;45.25;58.25;30.25"), "only 1 cells"),
        ],
        ids=lambda text: text[-20:],
    )
    def test_a_damaged_record_costs_only_itself(self, text, cause):
        export = read(text)
        assert [each.name for each in export.spectra] == ["Navy"]
        assert [cause in each.cause for each in export.refusals] == [True]

    def test_a_unit_that_could_be_either_is_not_guessed(self):
        [refusal] = read(table([CELLS[0], ["White or black", *[1.1] * 16]])).refusals
        assert "could be percent or fractions" in refusal.cause

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (COLUMNS.replace(".", ","), "5 cells for 3 columns on line 2"),
            (ROWS.replace("Navy", '"Navy'), "quotation mark"),
            (f"Transmittance\n{ROWS}", "title says “Transmittance”"),
            (f"Scale: Hunter Lab\n{LAB}", "Hunter"),
            (table(CELLS[:1]), "no measurements"),
            (LAB + "\n" * MAX_ROWS, "more than 100,000 rows"),
            (LAB + "," * 10_000 + "\nx" * 200, "2,000,000 cells"),
        ],
        ids=range(7),
    )
    def test_a_table_that_cannot_be_trusted_is_unreadable(self, text, cause):
        with pytest.raises(UnreadableFileError, match=cause):
            read(text)


class TestLayouts:
    def test_a_table_without_headings_is_mapped_once(self):
        error = unfamiliar(table([CELLS[1]] * 7))
        assert (error.headings, error.rows) == ([""] * 17, [CELLS[1]] * 5)
        assert error.suggested == ("name", *["reflectance"] * 16)
        stored = Layout(roles=error.suggested, start=400, step=20).model_dump(mode="json")
        later = "Second day\n" + table(CELLS[1:]).replace(",", ";")
        assert spectra(read(later, {error.signature: Layout.model_validate(stored)})) == SPECTRA

    def test_numbered_bands_are_headings_and_not_a_spectrum(self):
        assert unfamiliar(table([["Name", *range(1, 17)], *CELLS[1:]])).rows == CELLS[1:]

    def test_row_numbers_are_not_suggested_as_reflectance(self):
        assert unfamiliar(table([[1, *NAVY], [2, *RED]])).suggested[0] == "name"

    def test_unknown_headings_are_mapped(self):
        text = "Probe;Hell;Rot;Gelb\nNavy;22,5;1;-18\n"
        error = unfamiliar(text)
        assert error.headings == ["Probe", "Hell", "Rot", "Gelb"]
        assert len(error.signature) <= 64
        assert error.signature != unfamiliar(text.replace("Rot;Gelb", "Gelb;Rot")).signature
        [colour] = read(text, {error.signature: Layout(roles=error.suggested, viewing="d65 / 10°")}).spectra
        assert (colour.name, colour.lab, colour.viewing) == ("Navy", (22.5, 1, -18), "D65/10")

    def test_a_layout_chooses_among_columns(self):
        text = COLUMNS.replace("Red", "K/S")
        layout = Layout(roles=("wavelength", "spectrum", "ignore"))
        assert spectra(read(text, {unfamiliar(text).signature: layout})) == SPECTRA[:1]

    def test_a_layout_that_lacks_the_wavelengths_is_asked_for_again(self):
        error = unfamiliar(table(CELLS[1:]))
        with pytest.raises(UnfamiliarTableError, match="first and the step are needed"):
            read(table(CELLS[1:]), {error.signature: Layout(roles=error.suggested)})

    def test_a_remembered_unit_does_not_overrule_the_values(self):
        error = unfamiliar(table(CELLS[1:]))
        layout = Layout(roles=error.suggested, start=400, step=20, unit="percent")
        assert read(table([["White", *[0.9] * 16]]), {error.signature: layout}).spectra == []

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("Name,L*(D65),a*(D65),b*(D65),L*(A),a*(A),b*(A)\nNavy,22,1,-18,21,0,-19\n", "Only one column"),
            ("Kunde,Farbe,L,a,b\nMill,Navy,22,1,-18\n", "could hold the names"),
            (ROWS.replace("420", "400"), "more than one column"),
            (ROWS.replace("420", "42O"), "column 3, “42O”, is no wavelength"),
            (
                table([["L", "a", "b", *(f"Band {n}" for n in range(16))], [22, 1, -18, *NAVY]]),
                "may be a spectrum",
            ),
        ],
        ids=range(5),
    )
    def test_a_choice_between_columns_is_not_guessed(self, text, cause):
        assert cause in str(unfamiliar(text))

    @pytest.mark.parametrize(
        ("fields", "message"),
        [
            ({"roles": ["name", "L", "a"]}, "Choose the columns"),
            ({"roles": ["L", "a", "b", "hue"]}, "“hue” is not a role"),
            ({"roles": ["wavelength", "L"]}, "Spectra in columns need"),
            ({"roles": ["reflectance"] * 3}, "A spectrum needs at least 16"),
            ({"roles": ["reflectance"] * 16, "start": 400}, "Give both"),
            (
                {"roles": ["reflectance"] * 16, "start": 400, "step": 10},
                "The 16 reflectance columns do not fit",
            ),
            ({"roles": ["L", "a", "b"], "viewing": "daylight"}, "“daylight” is not an illuminant"),
            ({"roles": ["L", "a", "b"], "unit": "permille"}, "unit: "),
        ],
    )
    def test_a_layout_that_cannot_work_says_so_plainly(self, fields, message):
        with pytest.raises(ValueError, match=f"^{message}[^\n]*$"):
            Layout(**fields)


def xlsx(number_format="General", scale=1, **other_sheets):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Dips"
    workbook.active.append(CELLS[0])
    for name, *values in CELLS[1:]:
        workbook.active.append([name, *(float(value) * scale for value in values)])
        for cell in workbook.active[workbook.active.max_row][1:]:
            cell.number_format = number_format
    for title, rows in other_sheets.items():
        sheet = workbook.create_sheet(title, 0)
        for row in rows:
            sheet.append(row)
    workbook.save(saved := io.BytesIO())
    return saved.getvalue()


def with_sheet(rewrite):
    with ZipFile(io.BytesIO(xlsx())) as old, ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, rewrite(old.read(name)) if "sheet1" in name else old.read(name))
    return saved.getvalue()


class TestWorkbooks:
    @pytest.mark.parametrize(("shown", "scale"), [("General", 1), ("0.0", 0.01), ("0%", 0.01), ('0.0"%"', 1)])
    def test_a_number_format_changes_nothing(self, shown, scale):
        assert spectra(read_spectra(xlsx(shown, scale))) == SPECTRA

    def test_every_sheet_is_read_or_mentioned(self):
        export = read_spectra(
            xlsx(Cover=[["Lab dips"]], Costs=[[1, 2, 3]], Lab=[["L", "a", "b"], [22, 1, -18]])
        )
        assert [each.place for each in export.spectra] == [
            "sheet Lab, row 2",
            "sheet Dips, row 2",
            "sheet Dips, row 3",
        ]
        assert [each[:28] for each in export.cautions] == ["The sheet Costs was not read"]

    @pytest.mark.parametrize(
        ("make", "cause"),
        [
            (lambda: xlsx()[:-100], "damaged workbook"),
            (lambda: with_sheet(lambda xml: xml[:-100]), "damaged workbook"),
            (lambda: with_sheet(lambda xml: xml.ljust(MAX_UNPACKED)), "unpacks to more than 50 MB"),
            (lambda: with_sheet(lambda xml: b"<!DOCTYPE worksheet>" + xml), "DOCTYPE"),
            (lambda: with_sheet(lambda xml: xml.replace(b'r="3"', b'r="999999999"')), "100,000 rows"),
            (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "Save it as .xlsx"),
        ],
    )
    def test_a_workbook_that_is_damaged_or_boundless_is_unreadable(self, make, cause):
        with pytest.raises(UnreadableFileError, match=cause):
            read_spectra(make())
