"""A test as the API shows it: the same sheet that pages show, through the same blind filter."""

from typing import Any

from rest_framework import serializers

from lims.jobs.models import Job
from lims.methods.values import Kind
from lims.rest import ModelSerializer, Serializer
from lims.testing.models import Panel, Reading, Result, Test
from lims.testing.sheet import Line


class ValueSerializer(Serializer):
    text = serializers.CharField(help_text="As a report prints it.")
    kind = serializers.ChoiceField(Kind.choices, source="value.kind")
    number = serializers.FloatField(
        source="value.number", allow_null=True, help_text="Null unless it is a number."
    )
    bound = serializers.FloatField(
        source="value.bound", allow_null=True, help_text="The 50,000 of “> 50,000”."
    )


VALUE_FIELDS = ["text", "kind", "number", "bound", "at", "by", "reason"]


class ReadingSerializer(ValueSerializer, ModelSerializer):
    class Meta:
        model = Reading
        fields = ["id", "source", *VALUE_FIELDS, "provenance", "simulated"]


class ResultSerializer(ValueSerializer, ModelSerializer):
    class Meta:
        model = Result
        fields = ["basis", *VALUE_FIELDS]


class SummarySerializer(ValueSerializer):
    name = serializers.CharField(source="label")
    overall = serializers.BooleanField()


class JobSerializer(ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "state", "attempts", "log"]


class CellSerializer(Serializer):
    id = serializers.IntegerField(source="cell.pk")
    name = serializers.CharField(source="cell.label")
    attribute = serializers.CharField(source="cell.attribute")
    axes = serializers.DictField(child=serializers.CharField(), source="cell.axes")
    stage = serializers.IntegerField(source="cell.stage", allow_null=True)
    readings = ReadingSerializer(many=True)
    panel_grade = serializers.SerializerMethodField(help_text="The median, once the panel has closed.")
    agrees = serializers.BooleanField(help_text="Whether `accept` would take it.")
    job = JobSerializer(allow_null=True)
    result = ResultSerializer(allow_null=True)

    def get_panel_grade(self, line: Line) -> str | None:
        return line.median_text or None


class PanelSerializer(ModelSerializer):
    ballots = serializers.IntegerField(source="ballots.count")

    class Meta:
        model = Panel
        fields = ["id", "seats", "ballots", "closed_at", "closed_early"]


class TestSerializer(ModelSerializer):
    method = serializers.CharField(source="method.code")
    method_id = serializers.IntegerField()

    class Meta:
        model = Test
        fields = ["id", "sample", "method", "method_id", "state"]


class WorksheetSerializer(TestSerializer):
    """Give it a test with its `sheet`."""

    conditions = serializers.DictField()
    blind = serializers.BooleanField(
        source="sheet.sealed", help_text="An open panel's values are hidden from you."
    )
    computing = serializers.BooleanField(source="sheet.computing", help_text="A job is still to finish.")
    next_stage = serializers.IntegerField(source="sheet.next_stage", allow_null=True)
    panels = PanelSerializer(source="sheet.panels", many=True)
    cells = CellSerializer(source="sheet.lines", many=True)
    summary = SummarySerializer(source="sheet.summaries", many=True)
    simulated = serializers.BooleanField(source="sample.simulated")

    class Meta(TestSerializer.Meta):
        fields = [
            *TestSerializer.Meta.fields,
            *("simulated", "machine", "conditions", "deviations", "subcontractor", "sent_back"),
            *("started_at", "submitted_at", "verified_at", "verified_by", "independent_review"),
            *("blind", "computing", "next_stage", "panels", "cells", "summary"),
        ]


class ByCellField(serializers.DictField):
    """An object whose keys are the ids of cells."""

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if strangers := [key for key in values if not (key.isascii() and key.isdigit() and len(key) < 19)]:
            raise serializers.ValidationError(f"The keys are cell ids, and “{strangers[0][:20]}” is not one.")
        return {int(key): value for key, value in values.items()}


class TypedField(serializers.CharField):
    """Text as a person would type it; a number is read as its digits, and null as nothing."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, allow_null=True, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(data) or ""
