from rest_framework import serializers

from lims.rest import Approval, Edit, Reasoned
from lims.review import services
from lims.testing.api import step


class DecisionSerializer(Edit):
    cell = serializers.IntegerField()
    value = serializers.CharField()


class SendBackSerializer(Reasoned):
    new_specimens = serializers.BooleanField(
        help_text="True cancels it and orders it afresh. False keeps its readings."
    )


steps = [
    step(
        "accept",
        services.accept_agreeing,
        Approval,
        summary="Accept every cell whose sources agree. Reviewer.",
    ),
    step(
        "results",
        services.decide,
        DecisionSerializer,
        summary="Decide or override one cell's result. Reviewer.",
    ),
    step("verify", services.verify, Edit, summary="Verify a test whose cells all have results. Reviewer."),
    step(
        "send-back",
        services.send_back,
        SendBackSerializer,
        summary="Return a test to the bench. Reviewer or signatory.",
    ),
]
