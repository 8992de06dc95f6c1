from lims.samples.models import Client
from lims.samples.search import fold


def client_named(name: str) -> Client | None:
    """Case and accents are typed in many ways, and none of them makes another client."""
    return Client.objects.filter(search=fold(name)).first()
