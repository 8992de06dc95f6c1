import django_tables2 as tables

from lims.samples.filters import Searchable


class ReportFilters(Searchable):
    columns = ("code", "request__search", "request__client__search")


class ReportTable(tables.Table):
    code = tables.TemplateColumn(template_name="reports/name.html", verbose_name="Report", order_by="pk")
    request = tables.Column(linkify=True, order_by="request_id")
    client = tables.Column(accessor="request__client", default="In-house", order_by="request__client__search")
    issued_at = tables.DateTimeColumn(verbose_name="Issued", order_by="pk")
    issued_by = tables.Column(accessor="issued_by__name", verbose_name="Signed by")

    class Meta:
        order_by = "-code"
