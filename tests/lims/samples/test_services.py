from datetime import timedelta

import pytest
from django.utils import timezone

from lims.refusals import Refused
from lims.samples.models import Client, Request
from lims.samples.services import correct, open_request
from tests.lims.staff import api, browser


@pytest.mark.parametrize(
    ("query", "colourway"),
    [
        ("lodz", "Żółć"),
        ("ZOLC", "Żółć"),
        ("Łódź twill", "Żółć"),
        ("ışık", "Kırmızı"),
        ("ISIK iplik", "Kırmızı"),
        ("KIRMIZI", "Kırmızı"),
        ("纺织", "藏青"),
        ("藏", "藏青"),
        ("100%", None),
        ("_", None),
        ("仿制", None),  # It sounds the same as 纺织.
    ],
)
def test_names_are_found_whatever_their_case_and_accents(lab, query, colourway):
    for client, name in [("Tkalnia Łódź", "Żółć"), ("IŞIK İplik", "Kırmızı"), ("绍兴纺织", "藏青")]:
        lab.register(name, client=Client(name=client))

    found = api(lab.reviewer).get("/api/v1/samples/", {"q": query}).json()["results"]
    assert [sample["colourway"] for sample in found] == ([colourway] if colourway else [])


def test_search_follows_a_correction_and_a_code_opens_its_record(lab, test):
    correct(lab.technician, test.sample, {"colourway": "Ink"}, "A slip")
    client = browser(lab.reviewer)

    assert test.sample.code in client.get("/search/", {"q": "ink"}, follow=True).text
    assert (
        client.get("/search/", {"q": f" {test.sample.code.lower()} "}).url == test.sample.get_absolute_url()
    )


def test_a_client_typed_another_way_is_the_same_client_and_its_address_is_never_lost(lab):
    first = open_request(lab.technician, Request(), Client(name="Tkalnia Łódź", address="ul. Testowa 1"))
    assert open_request(lab.technician, Request(), Client(name="TKALNIA  ŁÓDŹ")).client == first.client
    assert open_request(lab.technician, Request(), Client(name="Tkalnia Lodź")).client != first.client
    with pytest.raises(Refused, match=r"on record at ul\. Testowa 1"):
        open_request(lab.technician, Request(), Client(name="Tkalnia Łódź", address="Somewhere else"))


def test_codes_begin_again_each_year(lab, monkeypatch):
    year, next_year = timezone.localdate(), timezone.localdate() + timedelta(366)
    codes = [open_request(lab.technician, Request(), None).code for _ in range(2)]
    monkeypatch.setattr(timezone, "localdate", lambda: next_year)
    codes.append(open_request(lab.technician, Request(), None).code)

    assert codes == [f"R{year:%y}-0001", f"R{year:%y}-0002", f"R{next_year:%y}-0001"]


@pytest.mark.parametrize(
    ("days", "cause"), [({"received_on": 2}, "has not come yet"), ({"due_on": -2}, "before the samples")]
)
def test_impossible_dates_are_refused(lab, days, cause):
    dates = {name: timezone.localdate() + timedelta(count) for name, count in days.items()}
    with pytest.raises(Refused, match=cause):
        open_request(lab.technician, Request(**dates), None)
