from django.db import models


class Receipt(models.Model):
    """The answer that a write was given, kept to give again if the same request returns."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField()
    body = models.BinaryField()

    def __str__(self) -> str:
        return self.fingerprint
