import django_filters
import django_tables2 as tables
from django.db.models import Exists, OuterRef, QuerySet

from lims.methods.queries import current_methods
from lims.samples.filters import Searchable
from lims.samples.models import Sample
from lims.testing.models import State, Test


def _method_codes() -> list[tuple[str, str]]:
    return list(current_methods().values_list("code", "code"))


class SampleFilters(Searchable):
    columns = ("search", "fabric__search", "request__search", "request__client__search")

    state = django_filters.ChoiceFilter(
        label="Test state", choices=State.choices, empty_label="Any", method="tested"
    )
    method = django_filters.ChoiceFilter(
        label="Method", choices=_method_codes, empty_label="Any", method="tested"
    )

    def tested(self, rows: QuerySet[Sample], name: str, value: str) -> QuerySet[Sample]:
        """State and method must hold for the same test."""
        given = self.form.cleaned_data
        wanted = {"state": given["state"], "method__code": given["method"]}
        tests = Test.objects.filter(
            sample=OuterRef("pk"), **{key: each for key, each in wanted.items() if each}
        )
        return rows.filter(Exists(tests))


class RequestFilters(Searchable):
    columns = ("search", "client__search")


class SampleTable(tables.Table):
    body = "desk/sample_rows.html"

    sample = tables.Column(order_by="pk")
    fabric = tables.Column(order_by="fabric__search")
    client = tables.Column(order_by="request__client__search")
    request = tables.Column(order_by="request_id")
    due = tables.Column(order_by="request__due_on")
    tests = tables.Column(verbose_name="Tests", orderable=False)

    class Meta:
        order_by = "-sample"


class RequestTable(tables.Table):
    body = "desk/request_rows.html"

    request = tables.Column(order_by="pk")
    client = tables.Column(order_by="client__search")
    reference = tables.Column()
    samples = tables.Column(verbose_name="Samples", orderable=False)
    received_on = tables.Column()
    due_on = tables.Column()

    class Meta:
        order_by = "-request"
