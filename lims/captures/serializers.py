from typing import Any

from rest_framework import serializers

from instruments.formats import ROLES
from lims.captures.contents import COPIED
from lims.captures.models import Capture, Spectrum
from lims.captures.pairs import Pair
from lims.captures.services.intake import UPLOADABLE
from lims.equipment.models import Equipment, Kind, Specular
from lims.rest import Edit, IdField, Input, ModelSerializer, Reasoned, Serializer
from lims.testing.serializers import ByCellField


class SpectrumSerializer(ModelSerializer):
    reflectance = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="Fractions. Null while you may still grade it.",
    )
    lab = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    swatch = serializers.CharField(allow_null=True)

    class Meta:
        model = Spectrum
        fields = [
            "id",
            *COPIED,
            "specular_confirmed_by",
            "barred",
            "spare",
            "start",
            "step",
            "reflectance",
            "lab",
            "viewing",
            "swatch",
        ]

    def to_representation(self, instance: Spectrum) -> dict[str, Any]:
        withheld = (
            dict.fromkeys(["reflectance", "lab", "swatch"]) if instance.pk in self.context["hidden"] else {}
        )
        return super().to_representation(instance) | withheld


class RefusalSerializer(Serializer):
    name = serializers.CharField()
    place = serializers.CharField()
    cause = serializers.CharField()


class CaptureSerializer(ModelSerializer):
    sha256 = serializers.CharField(source="file.sha256")
    cautions = serializers.ListField(child=serializers.CharField())
    refusals = RefusalSerializer(many=True)

    class Meta:
        model = Capture
        fields = [
            *(
                "id",
                "name",
                "sha256",
                "kind",
                "equipment",
                "operator",
                "at",
                "uploaded",
                "settings",
                "simulated",
                "barred",
            ),
            *("state", "cause", "refusals", "cautions", "details", "grams", "in_inbox"),
        ]


class WholeCaptureSerializer(CaptureSerializer):
    spectra = SpectrumSerializer(many=True)

    class Meta(CaptureSerializer.Meta):
        fields = [*CaptureSerializer.Meta.fields, "spectra"]


class UploadSerializer(Input):
    file = serializers.FileField(allow_empty_file=True, max_length=255)
    equipment = IdField(
        queryset=Equipment.objects.all(), required=False, help_text="The instrument that made it."
    )
    kind = serializers.CharField(
        required=False, help_text="With no equipment: spectrophotometer (the default), camera or oct."
    )

    def validate_kind(self, kind: str) -> str:
        return str(serializers.ChoiceField(list(UPLOADABLE)).run_validation(kind))


class ReadAgainSerializer(Input):
    equipment = IdField(queryset=Equipment.objects.all(), required=False)


class TableSerializer(Serializer):
    headings = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    suggested = serializers.ListField(child=serializers.CharField())


class ColumnsSerializer(Input):
    roles = serializers.ListField(child=serializers.ChoiceField(list(ROLES)))
    start = serializers.IntegerField(required=False)
    step = serializers.IntegerField(required=False)
    unit = serializers.CharField(required=False, help_text="percent or fraction")
    viewing = serializers.CharField(required=False)


class SlotSerializer(Reasoned):
    slot = serializers.CharField()


class PlaceSerializer(SlotSerializer):
    spectrum = IdField(queryset=Spectrum.objects.all(), required=False)
    capture = IdField(queryset=Capture.objects.all(), required=False, help_text="A photo, scan or weighing.")
    specular = serializers.ChoiceField(Specular.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = [attrs.pop(name) for name in ("spectrum", "capture") if name in attrs]
        if len(given) != 1:
            raise serializers.ValidationError("Give either a spectrum or a capture.")
        return attrs | {"measured": given[0]}


class ClearSerializer(SlotSerializer):
    kind = serializers.ChoiceField(Kind.choices)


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
