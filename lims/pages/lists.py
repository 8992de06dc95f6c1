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
    """A filtered, sorted, paged table at a stable URL; only the table, if htmx asks as someone types."""
    rows = table(filters.qs)
    # Counting every match would make each page as slow as the lab is old.
    RequestConfig(request, paginate={"per_page": PAGE_SIZE, "paginator_class": LazyPaginator}).configure(rows)
    fragment = request.headers.get("HX-Target") == "rows"
    response = render(
        request,
        "pages/rows.html" if fragment else template,
        {
            "title": title,
            "filters": filters,
            "table": rows,
            "filtered": filters.form.has_changed(),
            **context,
        },
    )
    patch_vary_headers(response, ["HX-Target"])
    return response
