"""The agent's TOML file: the only source of what it may run or open."""

import ssl
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from instruments.agent import trust

_PLAINLY = {"missing": "this is missing", "extra_forbidden": "there is no such option"}


class Instrument(BaseModel):
    model_config = ConfigDict(extra="allow")

    token: str = Field(repr=False)
    adapter: str

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}

    @field_validator("token")
    @classmethod
    def _fit_for_a_header(cls, token: str) -> str:
        if not token or not all("!" <= letter <= "~" for letter in token):
            raise ValueError("copy it, with no spaces, from the instrument's page in Tenter")
        return token


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    server: str | None = None
    certificate: Path | None = None
    spool: Path = Path("spool")
    instrument: list[dict[str, Any]] = []


@dataclass(frozen=True)
class Bench:
    server: httpx.URL
    tls: ssl.SSLContext
    spool: Path
    instruments: list[Instrument]


def read(path: Path, *, server: str | None = None, certificate: Path | None = None) -> Bench:
    file, beside = _File.model_validate(_table(path)), path.absolute().parent
    if not (server := server or file.server):
        raise ValueError('add the lab\'s address, as in server = "https://lab-pc:8000"')
    if not certificate and file.certificate:
        certificate = beside / file.certificate
    return Bench(
        trust.address(server), trust.tls_context(certificate), beside / file.spool, _instruments(file)
    )


def plainly(error: ValueError) -> str:
    """One line. Pydantic's own message takes several, and repeats values, which may be tokens."""
    if not isinstance(error, ValidationError):
        return str(error).rstrip(".")
    causes = []
    for each in error.errors():
        cause = _PLAINLY.get(each["type"], each["msg"].removeprefix("Value error, ")).rstrip(".")
        causes.append(f"{'.'.join(map(str, each['loc']))}: {cause}" if each["loc"] else cause)
    return "; ".join(causes)


def _table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))  # Notepad may lead with a byte-order mark.
    except OSError as error:
        raise ValueError(error.strerror) from None
    except UnicodeDecodeError:
        raise ValueError("save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"this is not TOML: {error}. A Windows path goes in 'single quotes'") from None


def _instruments(file: _File) -> list[Instrument]:
    if not file.instrument:
        raise ValueError("add an [[instrument]] table with a token and an adapter")
    by_token: dict[str, Instrument] = {}
    for number, table in enumerate(file.instrument, start=1):
        try:
            instrument = Instrument.model_validate(table)
        except ValueError as error:
            raise ValueError(f"instrument {number}: {plainly(error)}") from None
        if by_token.setdefault(instrument.token, instrument) is not instrument:
            raise ValueError(f"instrument {number} has another's token; each needs its own")
    return list(by_token.values())
