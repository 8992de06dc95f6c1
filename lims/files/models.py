from django.db import models

from lims.audit.models import Record


class StoredFile(Record):
    sha256 = models.CharField("SHA-256", max_length=64, unique=True)
    name = models.CharField(max_length=255, help_text="What it was called when it first arrived.")
    size = models.BigIntegerField()

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"{self.sha256[:2]}/{self.sha256}"
