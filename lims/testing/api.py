from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views, viewsets
from rest_framework.response import Response

from lims.equipment.models import Equipment
from lims.jobs.services import retry
from lims.lab.models import User
from lims.lab.requests import Call
from lims.methods.queries import method_coded
from lims.refusals import Conflict
from lims.rest import Approval, Edit, IdField, Input, Reasoned, parsed
from lims.samples.models import Sample
from lims.testing import blind, services
from lims.testing.models import Test
from lims.testing.queries import sheet_for, tests, whole_sheet
from lims.testing.serializers import ByCellField, TestSerializer, TypedField, WorksheetSerializer


def worksheet(request: Call, test: Test, status: int = 200) -> Response:
    test.sheet = sheet_for(request.user, test)  # type: ignore[attr-defined]
    return Response(WorksheetSerializer(test).data, status=status)


def step(name: str, service: Callable[..., object], body: type[Input] = Input, *, summary: str) -> URLPattern:
    """`POST /tests/{id}/{name}/` calls `service(user, test, **body)` and answers with the test."""

    class Step(views.APIView):
        @extend_schema(
            operation_id=f"tests_{name.replace('-', '_')}",
            description=summary,
            request=None if body is Input else body,
            responses=WorksheetSerializer,
        )
        def post(self, request: Call, pk: int) -> Response:
            test = get_object_or_404(tests(), pk=pk)
            service(request.user, test, **parsed(body, request))
            return worksheet(request, test)

    return path(f"tests/<int:pk>/{name}/", Step.as_view())


class OrderSerializer(Input):
    method = serializers.CharField(help_text="A method's code, such as ISO 105-X12.")
    conditions = serializers.DictField(child=TypedField(), default=dict)


class NewTestSerializer(OrderSerializer):
    sample = IdField(queryset=Sample.objects.all())


class ConditionsSerializer(Edit):
    conditions = serializers.DictField(child=TypedField(), default=dict)
    deviations = serializers.CharField(required=False, allow_blank=True)
    subcontractor = serializers.CharField(required=False, allow_blank=True)


class ValuesSerializer(Edit):
    values = ByCellField(
        child=TypedField(), help_text="By cell id: intact, broken, not tested, not applicable."
    )


class MachineSerializer(Approval):
    machine = IdField(queryset=Equipment.objects.all(), allow_null=True)


class StageSerializer(Input):
    count = serializers.CharField(help_text="Cumulative, such as 2000.")


class CountSerializer(StageSerializer, Reasoned):
    pass


class Tests(viewsets.ReadOnlyModelViewSet[Test]):
    """Tests. The list holds no values; each test's own address does."""

    queryset = tests()
    serializer_class = TestSerializer
    filterset_fields = ["state", "sample", "sample__request", "method__code"]

    @extend_schema(responses=WorksheetSerializer)
    def retrieve(self, request: Any, *args: Any, **options: Any) -> Response:
        """A test with its cells. If you are not an assessor, seeing an open panel's values is recorded."""
        return worksheet(request, self.get_object())

    @extend_schema(request=NewTestSerializer, responses={201: WorksheetSerializer})
    def create(self, request: Call) -> Response:
        """Order a test on a sample. Technician."""
        order = parsed(NewTestSerializer, request)
        [test] = services.order_tests(
            request.user, [order["sample"]], method_coded(order["method"]), order["conditions"]
        )
        return worksheet(request, test, 201)


def _retry_failed_jobs(by: User, test: Test) -> None:
    if not (failed := whole_sheet(test).failed_jobs):
        raise Conflict("This test has no failed job.")
    for job in failed:
        retry(by, job)


steps = [
    step(
        "start",
        services.start,
        summary="Start the test, which opens it to its panel. Any bench work does too.",
    ),
    step(
        "conditions",
        services.record_conditions,
        ConditionsSerializer,
        summary="Record conditions. Technician.",
    ),
    step(
        "values", services.enter_values, ValuesSerializer, summary="Enter observations, or leave cells out."
    ),
    step("stages", services.add_stage, StageSerializer, summary="Add the next inspection. Technician."),
    step(
        "last-stage",
        services.correct_last_stage,
        CountSerializer,
        summary="Correct the last inspection's count.",
    ),
    step("machine", services.use_machine, MachineSerializer, summary="Say which machine it is run on."),
    step("submit", services.submit, summary="End the bench work. Technician."),
    step("cancel", services.cancel, Reasoned, summary="Cancel the test. Technician or manager."),
    step("stand-down", blind.stand_down, summary="See an open panel's values, and give up grading it."),
    step("retry", _retry_failed_jobs, summary="Try the test's failed jobs again."),
]
