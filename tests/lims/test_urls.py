"""Walks every address, so that a new one is covered without being listed."""

import re
from io import StringIO

import pytest
from django.core.management import call_command

from lims import urls
from lims.audit.chain import head
from lims.equipment.services import record_check
from lims.lab.services import edit_user
from lims.samples.models import Client
from tests.lims.bench.agent import Agent
from tests.lims.staff import ABRASION, WASHING, api, browser

MARKUP = "<script>alert(1)</script>"
TAKE_A_PASSWORD = {"/api/v1/tokens/", "/api/v1/passwords/"}


def addresses(patterns, prefix="/", pk="1"):
    fillings = {
        r"\(\?P<pk>.*?\)|<int:\w+>": pk,
        r"\(\?P<extension>.*?\)|<extension>": "qtx",
        "<kind>": "sample",
        "<slot>": "shade",
    }
    routes = [str(each.pattern) for each in patterns]
    for blank, filling in fillings.items():
        routes = [re.sub(blank, filling, route) for route in routes]
    return [prefix + route.strip("^$") for route in routes]


def everywhere(pk="1"):
    return addresses(urls.pages, pk=pk) + addresses(urls.api, "/api/v1/", pk)


@pytest.fixture
def busy(lab):
    """A lab with a first of everything, and markup wherever a user can type."""
    first, second = lab.register(MARKUP, "Red", client=Client(name=MARKUP, address=MARKUP), fabric=MARKUP)
    lab.issue(lab.finish(second))
    lab.measure(first)
    lab.order(WASHING), lab.order(ABRASION)
    agent = Agent(lab, model=MARKUP, check_name=MARKUP, check_high=1)
    agent.poll(message=MARKUP, steps={MARKUP: MARKUP})
    agent.measure(MARKUP, 50, settings={MARKUP: MARKUP})
    record_check(lab.technician, agent.equipment, 2, MARKUP)
    return lab


def test_a_stranger_gets_nothing(busy):
    for address in set(everywhere()) - TAKE_A_PASSWORD - {"/sign-out/"}:
        for response in (browser().get(address), browser().post(address)):
            assert response.status_code == 401 or response.url.startswith("/sign-in/"), address


def test_someone_with_no_role_changes_nothing(busy):
    user = busy.hire("nobody", "assessor")
    edit_user(busy.manager, user, {"roles": []})
    client = browser(user)
    for address in everywhere():
        client.get(address)  # Looking is recorded once.
    before = head()

    fields = {
        "reason": "x",
        "colourway": "x",
        "condition": "x",
        "count": "5",
        "specular": "SCE",
        "step": "submit",
    }
    for address in set(everywhere()) - {"/sign-out/"}:
        client.post(address, fields)
        for body in ({}, {"reason": "x"}, {"name": "x"}):
            client.post(address, body, content_type="application/json")
            client.patch(address, body, content_type="application/json")
    assert head() == before


@pytest.mark.parametrize("pk", ["1", "2", "3", "4", "999", "9" * 30])
def test_no_address_fails_or_lets_markup_through(busy, pk):
    client = browser(busy.hire("everything", "technician", "reviewer", "signatory", "manager"))
    for address in set(everywhere(pk)) - {"/sign-out/"}:
        for response in (
            client.get(address, {"page": "x", "sort": "y", "before": pk, "file": pk}),
            client.post(address),
        ):
            assert response.status_code < 500, address
            assert "text/html" not in response.get("Content-Type", "") or MARKUP not in response.text, address


@pytest.mark.parametrize(
    "body", ["[]", '"x"', "null", "{", "[" * 100_000, '{"reason": {"a": 1}, "cells": [], "grades": {"²": 1}}']
)
def test_a_body_of_the_wrong_shape_is_explained(busy, body):
    client = api(busy.hire("everything", "technician", "assessor", "reviewer", "signatory", "manager"))
    for address in addresses(urls.api, "/api/v1/"):
        response = client.post(address, body, content_type="application/json")
        assert response.status_code < 300 or (response.status_code < 500 and response.json()["detail"]), (
            address
        )


@pytest.mark.parametrize(
    ("address", "queries"),
    [
        ("/", 14),
        ("/samples/", 6),
        ("/requests/", 5),
        ("/reports/", 4),
        ("/samples/1/", 18),
        ("/tests/1/", 18),
    ],
)
def test_a_page_takes_a_fixed_number_of_queries(busy, django_assert_num_queries, address, queries):
    client = browser(busy.hire("everything", "technician", "assessor", "reviewer", "signatory"))
    for _ in range(2):
        with django_assert_num_queries(queries):
            assert client.get(address).status_code == 200
        busy.issue(busy.finish(busy.register("Olive", "Rust", client=Client(name="Another"))[0]))


def test_an_oversized_request_is_refused_unread(lab):
    response = api(lab.technician).post("/api/v1/requests/", CONTENT_LENGTH=str(26 << 20))
    assert (response.status_code, response.json()) == (413, {"detail": "A request can hold at most 25 MB."})


def test_the_openapi_schema_is_valid_and_the_migrations_are_current(db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=(schema := StringIO()))
    call_command("makemigrations", "--check", "--dry-run")
    assert "/api/v1/tests/{id}/grades/" in schema.getvalue()
