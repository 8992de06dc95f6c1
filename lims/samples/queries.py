from lims.samples.models import Client
from lims.samples.search import fold


def client_named(name: str) -> Client | None:
    """Case and spacing do not make another client. Accents do: Hà and Hạ are two names."""
    alike = Client.objects.filter(search=fold(name))
    return next(
        (client for client in alike if client.name.casefold().split() == name.casefold().split()), None
    )
