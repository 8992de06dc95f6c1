from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, views, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.captures import queries, services
from lims.captures.models import Capture, Spectrum, Specular
from lims.captures.pairs import Pair
from lims.files.queries import download
from lims.lab.requests import Call
from lims.rest import Edit, IdField, Input, ModelSerializer, Reasoned, Serializer, parsed
from lims.testing.api import step
from lims.testing.serializers import ByCellField


class SpectrumSerializer(ModelSerializer):
    reflectance = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="Fractions. Null while you may still grade it.",
    )
    swatch = serializers.CharField(allow_null=True)

    class Meta:
        model = Spectrum
        fields = ["id", *services.COPIED, "specular_confirmed_by", "start", "step", "reflectance", "swatch"]

    def to_representation(self, instance: Spectrum) -> dict[str, Any]:
        withheld = {"reflectance": None, "swatch": None} if instance.pk in self.context["hidden"] else {}
        return super().to_representation(instance) | withheld


class RefusalSerializer(Serializer):
    name = serializers.CharField()
    place = serializers.CharField()
    cause = serializers.CharField()


class CaptureSerializer(ModelSerializer):
    name = serializers.CharField(source="file.name")
    sha256 = serializers.CharField(source="file.sha256")
    cautions = serializers.ListField(child=serializers.CharField())
    refusals = RefusalSerializer(many=True)

    class Meta:
        model = Capture
        fields = ["id", "name", "sha256", "operator", "at", "simulated", "refusals", "cautions"]


class WholeCaptureSerializer(CaptureSerializer):
    spectra = SpectrumSerializer(many=True)

    class Meta(CaptureSerializer.Meta):
        fields = [*CaptureSerializer.Meta.fields, "spectra"]


class UploadSerializer(Input):
    file = serializers.FileField(allow_empty_file=True, max_length=255)


class SpecularSerializer(Reasoned):
    specular = serializers.ChoiceField(Specular.choices)


class WithSpecular(Edit):
    specular = serializers.ChoiceField(
        Specular.choices,
        required=False,
        help_text="Confirms the geometry of spectra whose file does not state it.",
    )


class PairSerializer(Input):
    reference = IdField(queryset=Spectrum.objects.all(), many=True)
    tested = IdField(queryset=Spectrum.objects.all(), many=True)

    def validate(self, attrs: dict[str, list[Spectrum]]) -> Pair:
        return Pair(**attrs)


class AssignSerializer(WithSpecular):
    cells = ByCellField(child=PairSerializer(), help_text="By cell id. Two empty lists unassign a cell.")


class ShadeSerializer(WithSpecular):
    spectrum = IdField(queryset=Spectrum.objects.all(), allow_null=True)


class Captures(viewsets.ReadOnlyModelViewSet[Capture]):
    """Instrument files. Any role but assessor."""

    request: Call
    queryset = queries.captures()
    serializer_class = CaptureSerializer
    parser_classes = [parsers.MultiPartParser]

    def filter_queryset(self, queryset: Any) -> Any:
        self.request.user.require(*queries.HANDLERS)
        return queryset

    @extend_schema(responses=WholeCaptureSerializer)
    def retrieve(self, request: Any, *args: Any, **options: Any) -> Response:
        return self._whole(self.get_object(), 200)

    @extend_schema(
        request=UploadSerializer, responses={200: WholeCaptureSerializer, 201: WholeCaptureSerializer}
    )
    def create(self, request: Call) -> Response:
        """Upload a QTX file. One that the lab already has adds nothing, and gets 200. Technician."""
        file = parsed(UploadSerializer, request)["file"]
        capture, new = services.upload(request.user, file.name, file.read())
        return self._whole(capture, 201 if new else 200)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Call, pk: str) -> FileResponse:
        """The original bytes."""
        capture = self.get_object()
        queries.require_whole(request.user, capture)
        return download(capture.file)

    def _whole(self, capture: Capture, status: int) -> Response:
        context = {"hidden": queries.hidden_spectra(self.request.user, capture.spectra.all())}
        return Response(WholeCaptureSerializer(capture, context=context).data, status=status)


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
    )
]
