from collections.abc import Mapping, Sequence

from django.db import transaction

from lims.lab.models import User
from lims.methods.models import Method
from lims.samples.models import Client, Fabric, Request, Sample
from lims.samples.services import add_samples, open_request
from lims.testing.services import order_tests

Order = tuple[Method, Mapping[str, str]]


@transaction.atomic
def receive(
    by: User,
    request: Request,
    fabric: Fabric,
    samples: Sequence[Sample],
    orders: Sequence[Order],
    client: Client | None = None,
) -> Request:
    """Register colourways of a fabric with their tests, all or nothing, on a new or a saved request."""
    if request.pk is None:
        open_request(by, request, client)
    add_samples(by, request, fabric, samples)
    for method, conditions in orders:
        order_tests(by, samples, method, conditions)
    return request
