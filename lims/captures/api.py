from collections.abc import Callable
from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, views, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.captures import queries, services
from lims.captures.exports import export
from lims.captures.models import Capture, Layout, Spectrum
from lims.captures.serializers import (
    AssignSerializer,
    CaptureSerializer,
    ClearSerializer,
    ColumnsSerializer,
    PlaceSerializer,
    ReadAgainSerializer,
    SpecularSerializer,
    TableSerializer,
    UploadSerializer,
    WholeCaptureSerializer,
)
from lims.captures.services.layouts import unfamiliar_table
from lims.files.queries import download
from lims.lab.requests import Call
from lims.rest import JSONParser, ModelSerializer, Reasoned, parsed
from lims.testing.api import step


class Captures(viewsets.ReadOnlyModelViewSet[Capture]):
    """Instrument files. Any role but assessor."""

    request: Call
    queryset = queries.captures()
    serializer_class = CaptureSerializer
    parser_classes = [JSONParser, parsers.MultiPartParser]
    filterset_fields = ["in_inbox", "kind", "equipment", "state"]

    def filter_queryset(self, queryset: Any) -> Any:
        self.request.user.require(*queries.HANDLERS)
        return super().filter_queryset(queryset)

    @extend_schema(responses=WholeCaptureSerializer)
    def retrieve(self, request: Any, *args: Any, **options: Any) -> Response:
        return self._whole(self.get_object(), 200)

    @extend_schema(
        request={"multipart/form-data": UploadSerializer},
        responses={200: WholeCaptureSerializer, 201: WholeCaptureSerializer},
    )
    def create(self, request: Call) -> Response:
        """Upload a file. One that the lab already has adds nothing, and gets 200. Technician."""
        given = parsed(UploadSerializer, request)
        file = given.pop("file")
        capture, new = services.upload(request.user, file.name, file, **given)
        return self._whole(capture, 201 if new else 200)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Call, pk: str) -> FileResponse:
        """The original bytes."""
        capture = self.get_object()
        queries.require_whole(request.user, capture)
        return download(capture.file)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=r"export/(?P<extension>qtx|cxf|csv)")
    def export(self, request: Call, pk: str, extension: str) -> HttpResponse:
        """Its spectra as QTX, CxF3 or CSV."""
        return export(request.user, self.get_object().spectra.all(), f"capture-{pk}", extension)

    @extend_schema(responses=TableSerializer)
    @action(detail=True)
    def columns(self, request: Call, pk: str) -> Response:
        """The first rows of a table whose columns are unknown."""
        return Response(TableSerializer(unfamiliar_table(self.get_object())).data)

    @extend_schema(request=ColumnsSerializer)
    @columns.mapping.post
    def map_columns(self, request: Call, pk: str) -> Response:
        """Say what each column holds. It is remembered, and a job reads the file. Technician."""
        return self._do(services.map_columns, columns=parsed(ColumnsSerializer, request))

    @extend_schema(request=ReadAgainSerializer)
    @action(detail=True, methods=["post"], url_path="read-again")
    def read_again(self, request: Call, pk: str) -> Response:
        """Read a refused file again, with its instrument's present settings. Technician."""
        return self._do(services.read_again, **parsed(ReadAgainSerializer, request))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def viewing(self, request: Call, pk: str) -> Response:
        """Confirm that CIELAB values with no stated light are under D65/10°. Technician."""
        return self._do(services.confirm_viewing)

    @extend_schema(request=Reasoned)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Call, pk: str) -> Response:
        """Take it out of the inbox. It is kept."""
        return self._do(services.dismiss, **parsed(Reasoned, request))

    def _do(self, service: Callable[..., object], **given: Any) -> Response:
        service(self.request.user, self.get_object(), **given)
        return Response(CaptureSerializer(self.get_object()).data)

    def _whole(self, capture: Capture, status: int) -> Response:
        context = {"hidden": queries.hidden_spectra(self.request.user, capture.spectra.all())}
        return Response(WholeCaptureSerializer(capture, context=context).data, status=status)


class LayoutSerializer(ModelSerializer):
    class Meta:
        model = Layout
        fields = ["id", "example", "columns"]


class Layouts(mixins.ListModelMixin, viewsets.GenericViewSet[Layout]):
    """The table layouts that the lab remembers."""

    queryset = Layout.objects.filter(forgotten=False)
    serializer_class = LayoutSerializer

    def destroy(self, request: Call, pk: str) -> Response:
        """Withdraw one. What was read by it can no longer be assigned."""
        services.forget_layout(request.user, self.get_object())
        return Response(status=204)


class Geometry(views.APIView):
    @extend_schema(request=SpecularSerializer, responses={204: None})
    def post(self, request: Call, pk: int) -> Response:
        """Confirm SCI or SCE for a spectrum whose file does not state it. Technician."""
        spectrum = get_object_or_404(Spectrum, pk=pk)
        services.confirm_specular(request.user, [spectrum], **parsed(SpecularSerializer, request))
        return Response(status=204)


steps = [
    step(
        "spectra",
        services.assign,
        AssignSerializer,
        summary="Assign spectra to cells, to be graded by a job.",
    ),
    step("place", services.place, PlaceSerializer, summary="Put one measurement in one slot. Technician."),
    step(
        "clear",
        services.clear_slot,
        ClearSerializer,
        summary="Empty a slot, to measure it again. Technician.",
    ),
]
