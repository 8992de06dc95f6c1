from typing import Any, ClassVar

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from lims.samples.search import words


class Searchable(django_filters.FilterSet):
    """Filters that begin with a search: each word must be found in one of the folded `columns`."""

    columns: ClassVar[tuple[str, ...]]

    q = django_filters.CharFilter(label="Search", method="search", widget=forms.SearchInput)

    def search(self, rows: QuerySet[Any], name: str, query: str) -> QuerySet[Any]:
        for word in words(query):
            rows = rows.filter(
                Q(*((f"{column}__icontains", word) for column in self.columns), _connector=Q.OR)
            )
        return rows
