import django_tables2 as tables

from lims.samples.filters import Searchable


class ReportFilters(Searchable):
    columns = ("code", "request__search", "request__client__search")


class ReportTable(tables.Table):
    body = "reports/report_rows.html"

    report = tables.Column(order_by="pk")
    request = tables.Column(order_by="request_id")
    client = tables.Column(order_by="request__client__search")
    issued_at = tables.Column()
    issued_by = tables.Column(order_by="issued_by__name")

    class Meta:
        order_by = "-report"
