from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django_filters import FilterSet
from django_tables2 import LazyPaginator, RequestConfig, Table

PAGE_SIZE = 50


def list_page(
    request: HttpRequest,
    filters: FilterSet,
    table: type[Table],
    title: str,
    template: str = "pages/list.html",
    **context: Any,
) -> HttpResponse:
    """A filtered, sorted, paged table at a stable URL; only the table, if htmx asks as someone types.

    The table sorts and pages. Its `body` template draws the rows, which is quicker than a call for each cell.
    """
    rows = table(filters.qs)
    # Counting every match would make each page as slow as the lab is old.
    RequestConfig(request, paginate={"per_page": PAGE_SIZE, "paginator_class": LazyPaginator}).configure(rows)
    records = [row.record for row in rows.page.object_list]
    context |= {"title": title, "filters": filters, "table": rows, "records": records}
    response = render(
        request, "pages/rows.html" if request.headers.get("HX-Target") == "rows" else template, context
    )
    patch_vary_headers(response, ["HX-Target"])
    return response
