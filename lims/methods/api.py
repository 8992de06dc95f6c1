from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.response import Response

from lims.lab.requests import Call
from lims.methods import services
from lims.methods.models import Method
from lims.rest import Edit, ModelSerializer, Reasoned, edit_of, parsed


class MethodSerializer(ModelSerializer):
    definition = serializers.SerializerMethodField()

    class Meta:
        model = Method
        fields = ["id", "code", "version", "current", "definition"]

    def get_definition(self, method: Method) -> dict[str, Any]:
        return method.definition.model_dump(mode="json")


class NewMethodSerializer(Reasoned):
    definition = serializers.DictField()


class MethodEdit(Edit):
    panel_size = serializers.IntegerField()
    captures_per_cell = serializers.IntegerField()
    photos_per_cell = serializers.IntegerField()
    scans_per_cell = serializers.IntegerField()
    agreement = serializers.FloatField()


class Methods(viewsets.ReadOnlyModelViewSet[Method]):
    """Every version of every method."""

    queryset = Method.objects.all()
    serializer_class = MethodSerializer
    filterset_fields = ["code", "current"]

    @extend_schema(request=NewMethodSerializer, responses={201: MethodSerializer})
    def create(self, request: Call) -> Response:
        """Define a method, or the next version of the one with this code. Manager."""
        method = services.define_method(request.user, **parsed(NewMethodSerializer, request))
        return Response(MethodSerializer(method).data, status=201)

    @extend_schema(request=MethodEdit)
    def partial_update(self, request: Call, pk: str) -> Response:
        """Change a method's settings. The answer is its new version. Manager."""
        method = services.adjust_method(request.user, self.get_object(), **edit_of(MethodEdit, request))
        return Response(MethodSerializer(method).data)
