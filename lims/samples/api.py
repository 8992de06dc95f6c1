from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import viewsets
from rest_framework.response import Response

from lims.lab.requests import Call
from lims.rest import Edit, ModelSerializer, edit_of, edit_schema
from lims.samples import services
from lims.samples.models import Client, Fabric
from lims.samples.services import EDITABLE


class ClientSerializer(ModelSerializer):
    class Meta:
        model = Client
        fields = ["id", *EDITABLE[Client]]


class FabricSerializer(ModelSerializer):
    class Meta:
        model = Fabric
        fields = ["id", *EDITABLE[Fabric]]


class Correctable(viewsets.ReadOnlyModelViewSet[Any]):
    edit: ClassVar[type[Edit]]

    def partial_update(self, request: Call, pk: str) -> Response:
        """Correct it. Technician or manager."""
        record = self.get_object()
        services.correct(request.user, record, **edit_of(self.edit, request))
        return Response(self.get_serializer(record).data)


def correctable(view: type[Correctable]) -> type[Correctable]:
    """Give a view the body of its PATCH: the fields of its model that may be corrected."""
    shown: Any = view.serializer_class
    view.edit = edit_schema(shown.Meta.model, EDITABLE[shown.Meta.model])
    return extend_schema_view(partial_update=extend_schema(request=view.edit))(view)


@correctable
class Clients(Correctable):
    """Clients. One is added by registering a request for it."""

    queryset = Client.objects.all()
    serializer_class = ClientSerializer


@correctable
class Fabrics(Correctable):
    """Fabrics. One is added by registering samples of it."""

    queryset = Fabric.objects.all()
    serializer_class = FabricSerializer
