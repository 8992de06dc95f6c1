"""A bench agent's endpoints. Its token opens these and nothing else, and no other token opens them."""

import json
from datetime import timedelta
from hashlib import sha256
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.files import File
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import authentication, exceptions, permissions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from lims.bench import agents
from lims.bench.models import State
from lims.equipment.models import Equipment
from lims.lab.services import token_digest
from lims.refusals import Refused
from lims.rest import Serializer, parsed

BRISK, CALM = 0.2, 1.0  # Seconds between polls, while someone is at the instrument and otherwise.
PIECE = 1 << 20


def attend(equipment: int) -> None:
    """Someone has this instrument's page open."""
    cache.set(Equipment.key_of(equipment), True, timeout=10)


class AgentAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[None, Equipment]:
        if equipment := Equipment.objects.filter(token_digest=token_digest(key)).first():
            return None, equipment
        raise exceptions.AuthenticationFailed(
            "This token is unknown or revoked. Make one on the instrument's page."
        )


class IsAgent(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Equipment)


@extend_schema(exclude=True)
class AgentView(views.APIView):
    authentication_classes = [AgentAuthentication]
    permission_classes = [IsAgent]


class HealthSerializer(Serializer):
    adapter = serializers.CharField(max_length=100)
    kind = serializers.CharField(max_length=20)
    simulated = serializers.BooleanField()
    armable = serializers.BooleanField()
    ready = serializers.BooleanField()
    idle = serializers.BooleanField()
    message = serializers.CharField(max_length=1000, allow_blank=True)
    spooled = serializers.IntegerField(min_value=0, max_value=10**9)
    steps = serializers.DictField(child=serializers.CharField(max_length=1000))


class AnswerSerializer(Serializer):
    ok = serializers.BooleanField()
    message = serializers.CharField(max_length=10_000, allow_blank=True)


class DeliverySerializer(Serializer):
    name = serializers.CharField(max_length=255)
    sha256 = serializers.CharField(max_length=64)
    age = serializers.FloatField(max_value=50 * 365 * 86_400)
    arming = serializers.IntegerField(allow_null=True)
    command = serializers.IntegerField(allow_null=True)
    simulated = serializers.BooleanField()
    settings = serializers.DictField(child=serializers.CharField(allow_blank=True))


class Poll(AgentView):
    def post(self, request: Any) -> Response:
        equipment = request.auth
        health = parsed(HealthSerializer, request)
        arming, command = agents.report(equipment, **health)
        orders: dict[str, Any] = {"instrument": equipment.name, "arming": None, "command": None}
        orders["wait"] = BRISK if arming or cache.get(equipment.key) else CALM
        if arming:
            orders["arming"] = {"id": arming.pk, "specimen": arming.specimen}
        if not health["idle"]:  # It may be waiting for the file of a command that was stopped.
            orders["stopped"] = (
                equipment.commands.filter(state=State.FAILED).values_list("pk", flat=True).last()
            )
        if command:
            seconds = (command.expires_at - timezone.now()).total_seconds()
            orders["command"] = {
                "id": command.pk,
                "action": command.action,
                "seconds": seconds,
                "specimen": command.specimen,
            }
        return Response(orders)


class Answer(AgentView):
    def post(self, request: Any, pk: int) -> Response:
        command = get_object_or_404(request.auth.commands, pk=pk)
        agents.answer(request.auth, command, **parsed(AnswerSerializer, request))
        return Response({})


class Deliver(AgentView):
    def put(self, request: Any, key: str) -> Response:
        try:
            header = DeliverySerializer(data=json.loads(request.headers.get("Tenter-Capture", "")))
        except (ValueError, RecursionError):
            raise Refused("The Tenter-Capture header must hold JSON.") from None
        header.is_valid(raise_exception=True)
        given = dict(header.validated_data)
        # By its age, since the agent's clock need not agree with ours.
        made_at = timezone.now() - timedelta(seconds=max(0, given.pop("age")))
        with TemporaryFile(dir=settings.FOLDER.path) as body:
            digest = sha256()
            while request.stream and (piece := request.stream.read(PIECE)):
                digest.update(piece)
                body.write(piece)
            if digest.hexdigest() != given.pop("sha256"):
                return Response({"detail": "The capture was damaged on its way. Send it again."}, status=422)
            content = File(body)
            content.size = body.tell()
            new = agents.deliver(request.auth, agents.Delivery(key=key, made_at=made_at, **given), content)
        return Response({}, status=201 if new else 200)
