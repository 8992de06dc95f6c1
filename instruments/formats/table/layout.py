"""What a person says about a table whose columns cannot be told from their headings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from analysis.colorimetry import Grid
from instruments.formats.conditions import stated_viewing
from instruments.measurements import UnreadableFileError

ROLES: Mapping[str, str] = {
    "ignore": "Ignore",
    "name": "Name",
    "specular": "Specular (SCI or SCE)",
    "L": "L*",
    "a": "a*",
    "b": "b*",
    "reflectance": "Reflectance at one wavelength",
    "wavelength": "Wavelengths",
    "spectrum": "A whole spectrum",
}
LAB = ("L", "a", "b")
FEWEST_BANDS = 16  # 400–700 nm by 20


class UnfamiliarTableError(UnreadableFileError):
    """The table can be read once there is a Layout for its signature. The rest is for showing in a form."""

    def __init__(
        self,
        message: str,
        signature: str,
        headings: list[str],
        rows: list[list[str]],
        suggested: tuple[str, ...],
    ) -> None:
        super().__init__(message)
        self.signature, self.headings, self.rows, self.suggested = signature, headings, rows, suggested


class Layout(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    roles: tuple[str, ...]  # one of ROLES for each column
    start: int | None = None  # in nm, for reflectance columns whose headings give no wavelength
    step: int | None = None
    unit: Literal["percent", "fraction", ""] = ""  # empty to tell from the values
    viewing: str = ""  # of L*, a* and b*, where the table does not say

    def __init__(self, /, **fields: object) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            # Whoever fills in the form is shown this, and has no use for pydantic's report.
            first = error.errors()[0]
            ours = first.get("ctx", {}).get("error")
            raise ValueError(str(ours or f"{first['loc'][0]}: {first['msg']}.")) from None

    @field_validator("viewing")
    @classmethod
    def _spelt_as_usual(cls, viewing: str) -> str:
        usual = stated_viewing(viewing)
        if viewing and (not usual or "?" in usual):
            raise ValueError(f"“{viewing}” is not an illuminant and observer, such as D65/10.")
        return usual

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        check_roles(self.roles)
        if (self.start is None) != (self.step is None):
            raise ValueError("Give both the first wavelength and the step, or neither.")
        if self.start is not None and self.step is not None and (bands := self.roles.count("reflectance")):
            try:
                Grid(self.start, self.step, bands)
            except ValueError as error:
                raise ValueError(f"The {bands} reflectance columns do not fit: {error}.") from None
        return self


def check_roles(roles: Sequence[str]) -> None:
    """Raise ValueError unless these roles make a table of one kind."""
    counts = Counter(roles)
    if unknown := counts.keys() - ROLES.keys():
        raise ValueError(f"“{min(unknown)}” is not a role for a column.")
    for role in ("name", "specular", "wavelength", *LAB):
        if counts[role] > 1:
            raise ValueError(f"Only one column can be “{ROLES[role]}”.")
    if counts["wavelength"] or counts["spectrum"]:
        if counts.keys() - {"ignore"} != {"wavelength", "spectrum"}:
            raise ValueError(
                "Spectra in columns need a column of wavelengths and at least one spectrum. Ignore the rest."
            )
    elif 0 < counts["reflectance"] < FEWEST_BANDS:
        raise ValueError(f"A spectrum needs at least {FEWEST_BANDS} columns, not {counts['reflectance']}.")
    elif not counts["reflectance"] and not all(counts[axis] for axis in LAB):
        raise ValueError("Choose the columns of reflectance, or all three of L*, a* and b*.")
