"""Requests as views and endpoints see them once the sender is known."""

from typing import TYPE_CHECKING

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails
from rest_framework.request import Request

from lims.lab.models import Lab, User


class SignedIn(HttpRequest):
    user: User
    lab: Lab
    htmx: HtmxDetails
    stamp: str  # On a live page.


class Call(Request):
    if TYPE_CHECKING:
        user: User
