from typing import Any

import django_filters
import django_tables2 as tables
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.html import format_html, format_html_join

from lims.methods.queries import current_methods
from lims.pages.tags import status, swatch
from lims.samples.filters import Searchable
from lims.samples.models import Request, Sample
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
    code = tables.Column(verbose_name="Sample", order_by="pk")
    colourway = tables.Column()
    fabric = tables.Column(order_by="fabric__search")
    client = tables.Column(accessor="request__client", default="In-house", order_by="request__client__search")
    request = tables.Column(linkify=True, order_by="request_id")
    due = tables.DateColumn(accessor="request__due_on", verbose_name="Due")
    tests = tables.Column(verbose_name="Tests", orderable=False, empty_values=())

    class Meta:
        order_by = "-code"

    def render_code(self, record: Sample) -> str:
        link = format_html(
            '<a class="named" href="{}">{}{}</a>',
            record.get_absolute_url(),
            swatch(record.swatch),
            record.code,
        )
        return link + status("simulated", "Simulated") if record.simulated else link

    def render_tests(self, record: Sample) -> str:
        return format_html_join(
            " ",
            '<a class="chip" href="{}">{} {}</a>',
            (
                (test.get_absolute_url(), test.method.code, status(test.state, test.get_state_display()))
                for test in record.tests.all()
            ),
        )


class RequestTable(tables.Table):
    code = tables.Column(verbose_name="Request", linkify=True, order_by="pk")
    client = tables.Column(default="In-house", order_by="client__search")
    reference = tables.Column(verbose_name="Client's reference")
    samples = tables.Column(verbose_name="Samples", orderable=False, empty_values=())
    received_on = tables.DateColumn(verbose_name="Received")
    due_on = tables.DateColumn(verbose_name="Due")

    class Meta:
        order_by = "-code"

    def render_samples(self, record: Request) -> Any:
        samples = list(record.samples.all())
        swatches = format_html_join("", "{}", ((swatch(sample.swatch),) for sample in samples[:8]))
        return format_html('<span class="named">{} {}</span>', swatches, len(samples))
