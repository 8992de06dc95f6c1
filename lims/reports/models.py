from django.db import models
from django.urls import reverse

from lims.audit.models import Record
from lims.files.models import StoredFile
from lims.lab.models import User
from lims.samples.models import Request
from lims.testing.models import OfTest, Test


class Report(Record):
    code = models.CharField("report", max_length=20)
    revision = models.PositiveSmallIntegerField(default=1)
    request = models.ForeignKey(Request, models.PROTECT, related_name="reports")
    file = models.OneToOneField(StoredFile, models.PROTECT, related_name="+")
    issued_at = models.DateTimeField("issued")
    issued_by = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name="signed by")
    trail_number = models.BigIntegerField(help_text="The head of the audit trail, as the PDF prints it.")
    trail_digest = models.CharField(max_length=64)
    simulated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code", "revision"], name="distinct_revisions")]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])


class ReportedTest(OfTest):
    report = models.ForeignKey(Report, models.PROTECT, related_name="entries")
    test = models.ForeignKey(Test, models.PROTECT, related_name="reported")

    def __str__(self) -> str:
        return f"On report {self.report}"
