"""From a TOML table to checked options."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

_Options = TypeVar("_Options", bound=BaseModel)
_PLAINLY = {"missing": "this is missing", "extra_forbidden": "there is no such option"}


def checked(model: type[_Options], table: Mapping[str, Any]) -> _Options:
    """What is wrong is a ValueError that names each key, and repeats no value, which may be a token."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        causes = (
            f"{'.'.join(map(str, each['loc']))}: "
            + _PLAINLY.get(each["type"], each["msg"].removeprefix("Value error, "))
            for each in error.errors()
        )
        raise ValueError("; ".join(causes)) from None
