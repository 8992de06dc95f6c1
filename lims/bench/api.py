from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import views, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.bench import queries, services
from lims.bench.serializers import (
    AffectedSerializer,
    CheckSerializer,
    ClimateSerializer,
    EquipmentEdit,
    EquipmentSerializer,
    FillingSerializer,
    NewCheckSerializer,
    NewEquipmentSerializer,
    SecretSerializer,
    StationSerializer,
    StepSerializer,
    TargetSerializer,
)
from lims.captures.doubts import affected_by
from lims.captures.slots import slots_of
from lims.equipment import services as records
from lims.equipment.models import MEASURING, Check, Equipment
from lims.lab.requests import Call
from lims.receipts.middleware import without_receipt
from lims.rest import ModelSerializer, edit_of, parsed
from lims.testing.queries import sheet_for, tests


class EquipmentView(viewsets.ReadOnlyModelViewSet[Equipment]):
    """Instruments and machines."""

    queryset = Equipment.objects.all()
    serializer_class = EquipmentSerializer

    @extend_schema(request=NewEquipmentSerializer, responses={201: EquipmentSerializer})
    def create(self, request: Call) -> Response:
        """Add equipment. Manager."""
        added = records.add_equipment(request.user, Equipment(**parsed(NewEquipmentSerializer, request)))
        return Response(EquipmentSerializer(added).data, status=201)

    @extend_schema(request=EquipmentEdit)
    def partial_update(self, request: Call, pk: str) -> Response:
        """Change its record. Manager."""
        records.edit_equipment(request.user, self.get_object(), **edit_of(EquipmentEdit, request))
        return Response(EquipmentSerializer(self.get_object()).data)

    @extend_schema(request=None, responses={201: SecretSerializer})
    @action(detail=True, methods=["post"])
    def token(self, request: Call, pk: str) -> Response:
        """Make the token of its bench agent, in place of any earlier one. Manager."""
        return without_receipt(
            Response({"token": records.issue_token(request.user, self.get_object())}, status=201)
        )

    @extend_schema(responses={204: None})
    @token.mapping.delete
    def revoke_token(self, request: Call, pk: str) -> Response:
        """Revoke the token of its bench agent. Manager."""
        records.revoke_token(request.user, self.get_object())
        return Response(status=204)

    @extend_schema(responses=CheckSerializer(many=True))
    @action(detail=True)
    def checks(self, request: Call, pk: str) -> Response:
        """Its routine checks."""
        return self._page(self.get_object().checks.all(), CheckSerializer)

    @extend_schema(request=NewCheckSerializer, responses={201: CheckSerializer})
    @checks.mapping.post
    def record_check(self, request: Call, pk: str) -> Response:
        """Record a routine check. Technician or manager."""
        made = records.record_check(request.user, self.get_object(), **parsed(NewCheckSerializer, request))
        return Response(CheckSerializer(made).data, status=201)

    @extend_schema(responses=ClimateSerializer(many=True))
    @action(detail=True)
    def climate(self, request: Call, pk: str) -> Response:
        """A thermo-hygrometer's log."""
        return self._page(self.get_object().climate.all(), ClimateSerializer)

    @extend_schema(responses=StationSerializer)
    @action(detail=True)
    def status(self, request: Call, pk: str) -> Response:
        """Its agent's health, and its latest arming and command."""
        return self._station()

    @extend_schema(request=TargetSerializer, responses=StationSerializer)
    @action(detail=True, methods=["post"])
    def capture(self, request: Call, pk: str) -> Response:
        """Have it measure for one slot. Follow the command in `status`. Technician."""
        services.capture(request.user, equipment=self.get_object(), **parsed(TargetSerializer, request))
        return self._station()

    @extend_schema(request=TargetSerializer, responses=StationSerializer)
    @action(detail=True, methods=["post"])
    def arm(self, request: Call, pk: str) -> Response:
        """What is next measured at it lands on this slot, and then on each empty one after. Technician."""
        services.arm(request.user, equipment=self.get_object(), **parsed(TargetSerializer, request))
        return self._station()

    @extend_schema(request=StepSerializer, responses=StationSerializer)
    @action(detail=True, methods=["post"])
    def steps(self, request: Call, pk: str) -> Response:
        """Have it do one of its steps, such as a calibration. Technician."""
        services.perform(request.user, self.get_object(), **parsed(StepSerializer, request))
        return self._station()

    @extend_schema(request=None, responses=StationSerializer)
    @action(detail=True, methods=["post"])
    def stop(self, request: Call, pk: str) -> Response:
        """Disarm it, and call off its command. Technician."""
        services.stop(request.user, self.get_object())
        return self._station()

    def _station(self) -> Response:
        return Response(StationSerializer(queries.station(self.get_object())).data)

    def _page(self, rows: Any, schema: type[ModelSerializer]) -> Response:
        return self.get_paginated_response(schema(self.paginate_queryset(rows), many=True).data)


class Affected(views.APIView):
    @extend_schema(responses=AffectedSerializer(many=True))
    def get(self, request: Call, pk: int) -> Response:
        """The tests and reports that used the equipment between this failed check and the last good one."""
        failed = get_object_or_404(Check, pk=pk, passed=False)
        return Response(AffectedSerializer(affected_by(failed), many=True).data)


class Slots(views.APIView):
    @extend_schema(responses=FillingSerializer(many=True))
    def get(self, request: Call, pk: int) -> Response:
        """Where a test takes measurements, with the ids of the spectra or captures that each slot holds."""
        sheet = sheet_for(request.user, get_object_or_404(tests(), pk=pk))
        slots = [
            {
                "kind": kind,
                "slot": slot.key,
                "name": slot.label,
                "needed": slot.needed,
                "held": [each.pk for each in slot.held],
            }
            for kind in MEASURING
            for slot in slots_of(sheet, kind)
        ]
        return Response(FillingSerializer(slots, many=True).data)
