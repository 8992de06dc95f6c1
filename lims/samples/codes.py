from collections.abc import Iterator
from itertools import count
from typing import Any

from django.utils import timezone


def next_codes(model: type[Any], letters: str, digits: int) -> Iterator[str]:
    """S27-00001, S27-00002, … numbered anew each year. Call inside a write: its lock keeps codes distinct."""
    prefix = f"{letters}{timezone.localdate():%y}-"
    last = (
        model.objects.filter(code__startswith=prefix).order_by("-pk").values_list("code", flat=True).first()
    )
    for number in count(int(last.removeprefix(prefix)) + 1 if last else 1):
        yield f"{prefix}{number:0{digits}}"
