from typing import Any

from rest_framework import serializers

from lims.bench.models import Arming, Command, Link
from lims.equipment import services as records
from lims.equipment.models import Check, Climate, Equipment
from lims.rest import IdField, Input, ModelSerializer, Serializer, edit_schema
from lims.testing.queries import tests
from lims.testing.serializers import TestSerializer

EDITABLE = [*records.FIELDS, *(name for names in records.SETTINGS.values() for name in names)]
EquipmentEdit = edit_schema(Equipment, EDITABLE)


class EquipmentSerializer(ModelSerializer):
    class Meta:
        model = Equipment
        fields = ["id", "kind", *EDITABLE]


class NewEquipmentSerializer(Input, EquipmentSerializer):
    pass


class LinkSerializer(ModelSerializer):
    connected = serializers.BooleanField()

    class Meta:
        model = Link
        fields = [
            "connected",
            "seen_at",
            "adapter",
            "simulated",
            "armable",
            "ready",
            "message",
            "spooled",
            "steps",
        ]


class ArmingSerializer(ModelSerializer):
    active = serializers.BooleanField()

    class Meta:
        model = Arming
        fields = ["id", "test", "slot", "label", "by", "expires_at", "active", "outcome"]


class CommandSerializer(ArmingSerializer):
    class Meta:
        model = Command
        fields = [*ArmingSerializer.Meta.fields, "action", "state"]


class StationSerializer(Serializer):
    link = LinkSerializer(allow_null=True)
    arming = ArmingSerializer(allow_null=True, help_text="The latest.")
    listening = serializers.BooleanField(help_text="The agent knows that it is armed.")
    command = CommandSerializer(allow_null=True, help_text="The latest.")
    bar = serializers.CharField(help_text="Why it cannot give a result now. Empty if it can.")


class TargetSerializer(Input):
    test = IdField(queryset=tests())
    slot = serializers.CharField(
        default="", help_text="From the test's `slots`. By default, the first empty one."
    )


class StepSerializer(Input):
    step = serializers.CharField()


class SecretSerializer(Serializer):
    token = serializers.CharField()


class NewCheckSerializer(Input):
    value = serializers.FloatField()
    note = serializers.CharField(default="", allow_blank=True)


class CheckSerializer(ModelSerializer):
    class Meta:
        model = Check
        fields = ["id", "at", "by", "name", "value", "low", "high", "passed", "note"]


class ClimateSerializer(ModelSerializer):
    class Meta:
        model = Climate
        fields = ["id", "at", "temperature", "humidity", "simulated"]


class AffectedSerializer(TestSerializer):
    reports = serializers.SerializerMethodField()

    class Meta(TestSerializer.Meta):
        fields = [*TestSerializer.Meta.fields, "reports"]

    def get_reports(self, test: Any) -> list[str]:
        return [entry.report.code for entry in test.reported.all()]


class FillingSerializer(Serializer):
    kind = serializers.CharField()
    slot = serializers.CharField()
    name = serializers.CharField()
    needed = serializers.IntegerField()
    held = serializers.ListField(child=serializers.IntegerField())
