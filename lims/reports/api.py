from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.files.queries import download
from lims.lab.requests import Call
from lims.reports import queries, services
from lims.reports.models import Report
from lims.rest import IdField, Input, ModelSerializer, parsed
from lims.samples.models import Request

PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}


class ReportSerializer(ModelSerializer):
    tests = serializers.SerializerMethodField()
    sha256 = serializers.CharField(source="file.sha256")

    class Meta:
        model = Report
        fields = [
            *("id", "code", "revision", "request", "tests", "issued_at", "issued_by"),
            *("sha256", "trail_number", "trail_digest", "simulated"),
        ]

    def get_tests(self, report: Report) -> list[int]:
        return [entry.test_id for entry in report.entries.all()]


class DraftSerializer(Input):
    request = IdField(queryset=Request.objects.all())
    tests = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="By default, all that are verified."
    )


class IssueSerializer(DraftSerializer):
    password = serializers.CharField(trim_whitespace=False, max_length=1000, help_text="The signatory's own.")


class Reports(viewsets.ReadOnlyModelViewSet[Report]):
    """Issued reports."""

    queryset = queries.reports().prefetch_related("entries")
    serializer_class = ReportSerializer
    filterset_fields = ["code", "request"]

    @extend_schema(request=IssueSerializer, responses={201: ReportSerializer})
    def create(self, request: Call) -> Response:
        """Sign and issue a report. Signatory."""
        report = services.issue(request.user, **parsed(IssueSerializer, request))
        return Response(ReportSerializer(report).data, status=201)

    @extend_schema(request=DraftSerializer, responses=PDF)
    @action(detail=False, methods=["post"])
    def draft(self, request: Call) -> HttpResponse:
        """The report as it would be issued, unsigned. Nothing is stored."""
        return HttpResponse(
            services.draft(**parsed(DraftSerializer, request)), content_type="application/pdf"
        )

    @extend_schema(responses=PDF)
    @action(detail=True)
    def pdf(self, request: Call, pk: str) -> FileResponse:
        """The signed file."""
        return download(self.get_object().file, "application/pdf")
