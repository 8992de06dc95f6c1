from functools import lru_cache

from django.db import models
from django.urls import reverse

from lims.audit.models import Record
from lims.methods.definition import Definition


class Method(Record):
    """One version of a method. It is never edited: a change is a new version, and tests keep theirs."""

    code = models.CharField(max_length=60)
    version = models.PositiveIntegerField()
    source = models.TextField("definition", help_text="JSON.")
    current = models.BooleanField(default=True, help_text="New tests are ordered with this version.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["code", "version"], name="distinct_method_versions"),
            models.UniqueConstraint(
                fields=["code"], condition=models.Q(current=True), name="one_current_version"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.designation}, version {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("method", args=[self.pk])

    @property
    def definition(self) -> Definition:
        return _parsed(self.source)

    @property
    def designation(self) -> str:
        return f"{self.code}:{self.definition.edition}"


@lru_cache(maxsize=512)
def _parsed(source: str) -> Definition:
    return Definition.model_validate_json(source)
