from django.db.models import QuerySet

from lims.methods.models import Method
from lims.refusals import Refused


def current_methods() -> QuerySet[Method]:
    return Method.objects.filter(current=True).order_by("code")


def method_coded(code: str) -> Method:
    if method := current_methods().filter(code__iexact=code).first():
        return method
    known = ", ".join(current_methods().values_list("code", flat=True))
    raise Refused(f"There is no method “{code}”. The lab has: {known}.", "method")
