from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, views
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.captures.exports import export
from lims.captures.queries import spectra_of
from lims.captures.serializers import ShadeSerializer
from lims.captures.services import set_shade
from lims.desk import queries, services
from lims.desk.tables import RequestFilters, SampleFilters
from lims.lab.requests import Call
from lims.methods.queries import method_coded
from lims.rest import Edit, Input, ModelSerializer, Serializer, parsed
from lims.samples.api import ClientSerializer, Correctable, FabricSerializer, correctable
from lims.samples.models import Client, Fabric, Request, Sample
from lims.samples.services import EDITABLE, change_client
from lims.testing.api import OrderSerializer
from lims.testing.serializers import TestSerializer


class SampleSerializer(ModelSerializer):
    fabric = FabricSerializer()
    tests = TestSerializer(many=True)

    class Meta:
        model = Sample
        fields = ["id", "code", "request", "fabric", *EDITABLE[Sample], "swatch", "simulated", "tests"]


class RequestSerializer(ModelSerializer):
    client = ClientSerializer(allow_null=True)
    samples = SampleSerializer(many=True)

    class Meta:
        model = Request
        fields = ["id", "code", "client", *EDITABLE[Request], "samples"]


class Unsaved(Input, ModelSerializer):
    """Gives an unsaved record, for a service to register."""

    def validate(self, attrs: dict[str, Any]) -> Any:
        model: Any = self.Meta.model
        return model(**attrs)


class NewClientSerializer(Unsaved):
    class Meta:
        model = Client
        fields = EDITABLE[Client]
        extra_kwargs: dict[str, Any] = {
            "name": {"validators": []}
        }  # A name that the lab knows means that client.


class NewFabricSerializer(Unsaved):
    class Meta:
        model = Fabric
        fields = EDITABLE[Fabric]


class NewSampleSerializer(Unsaved):
    class Meta:
        model = Sample
        fields = EDITABLE[Sample]


class ParcelSerializer(Input):
    fabric = NewFabricSerializer()
    samples = NewSampleSerializer(many=True)
    tests = OrderSerializer(many=True, default=list, help_text="Each is ordered on every sample.")


class NewRequestSerializer(ParcelSerializer, ModelSerializer):
    client = NewClientSerializer(allow_null=True, default=None, help_text="Null for in-house work.")

    class Meta:
        model = Request
        fields = ["client", *EDITABLE[Request], "fabric", "samples", "tests"]


class OtherClientSerializer(Edit):
    client = NewClientSerializer(allow_null=True)


@correctable
class Requests(Correctable):
    """Requests, each with its samples and their tests."""

    queryset = Request.objects.select_related("client").prefetch_related(
        "samples__fabric", "samples__tests__method"
    )
    serializer_class = RequestSerializer
    filterset_class = RequestFilters

    @extend_schema(request=NewRequestSerializer, responses={201: RequestSerializer})
    def create(self, request: Call) -> Response:
        """Register a request with the colourways of a fabric, and order their tests. Technician."""
        given = parsed(NewRequestSerializer, request)
        return self._receive(
            request, Request(**{name: given[name] for name in EDITABLE[Request] if name in given}), given
        )

    @extend_schema(request=ParcelSerializer, responses={201: RequestSerializer})
    @action(detail=True, methods=["post"])
    def samples(self, request: Call, pk: str) -> Response:
        """Add the colourways of another fabric. Technician."""
        return self._receive(request, self.get_object(), parsed(ParcelSerializer, request))

    @extend_schema(request=OtherClientSerializer)
    @action(detail=True, methods=["post"])
    def client(self, request: Call, pk: str) -> Response:
        """Move the request to another client. Technician or manager."""
        change_client(request.user, self.get_object(), **parsed(OtherClientSerializer, request))
        return Response(RequestSerializer(self.get_object()).data)

    def _receive(self, request: Call, record: Request, given: dict[str, Any]) -> Response:
        orders = [(method_coded(order["method"]), order["conditions"]) for order in given["tests"]]
        services.receive(request.user, record, given["fabric"], given["samples"], orders, given.get("client"))
        return Response(RequestSerializer(self.get_queryset().get(pk=record.pk)).data, status=201)


@correctable
class Samples(Correctable):
    """Samples. `q` searches codes, colourways, fabrics, references and clients."""

    queryset = queries.samples()
    serializer_class = SampleSerializer
    filterset_class = SampleFilters

    @extend_schema(request=ShadeSerializer)
    @action(detail=True, methods=["post"])
    def shade(self, request: Call, pk: str) -> Response:
        """Give the sample its swatch, from a spectrum of its dry, untested fabric. Technician."""
        sample = self.get_object()
        set_shade(request.user, sample, **parsed(ShadeSerializer, request))
        return Response(SampleSerializer(sample).data)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=r"export/(?P<extension>qtx|cxf|csv)")
    def export(self, request: Call, pk: str, extension: str) -> HttpResponse:
        """Its spectra as QTX, CxF3 or CSV."""
        sample = self.get_object()
        return export(request.user, spectra_of(sample), sample.code, extension)


class ChangeSerializer(Serializer):
    field = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()


class EntrySerializer(Serializer):
    entry = serializers.IntegerField()
    kind = serializers.CharField()
    what = serializers.CharField()
    changes = ChangeSerializer(many=True)


class ActSerializer(Serializer):
    at = serializers.DateTimeField()
    who = serializers.CharField()
    action = serializers.CharField()
    why = serializers.CharField()
    entries = EntrySerializer(many=True, source="lines")


class HistorySerializer(Serializer):
    acts = ActSerializer(many=True)
    earlier = serializers.IntegerField(allow_null=True, help_text="Pass it as `before` for the next page.")


class BeforeSerializer(Serializer):
    before = serializers.IntegerField(default=None, min_value=1)


class History(views.APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("kind", location="path", enum=list(queries.WITH_HISTORY)),
            BeforeSerializer,
        ],
        responses=HistorySerializer,
    )
    def get(self, request: Call, kind: str, pk: int) -> Response:
        """A record's audit trail, newest first."""
        query = BeforeSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        _, acts, earlier = queries.history(request.user, kind, pk, **query.validated_data)
        return Response(HistorySerializer({"acts": acts, "earlier": earlier}).data)
