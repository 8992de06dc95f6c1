"""Search that finds Łódź from "lodz", IŞIK from "ışık", and 纺织 from 纺织."""

import unicodedata
from typing import Any

from anyascii import anyascii
from django.db import models

MAX_WORDS = 12


def fold(text: str) -> str:
    """Without case or accents. Other scripts keep their letters: in Latin, distinct words would merge."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    return "".join(anyascii(letter) if letter < "\u0370" else letter for letter in letters).casefold()


def words(query: str) -> list[str]:
    return fold(query).replace("\0", " ").split()[:MAX_WORDS]


class SearchField(models.TextField[str, str]):
    """The folded text of other fields. It is derived, so the trail leaves it out."""

    def __init__(self, *sources: str, **options: Any) -> None:
        self.sources = sources
        super().__init__(editable=False, serialize=False, blank=True, **options)

    def deconstruct(self) -> Any:
        name, path, _, _ = super().deconstruct()
        return name, path, self.sources, {}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return fold("\n".join(getattr(model_instance, source) for source in self.sources))
