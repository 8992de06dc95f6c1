from urllib.parse import urlencode

from lims.receipts.models import Receipt
from lims.samples.models import Request
from tests.lims.staff import api, browser

FORM = {"name": "Twill", "colourways": "Navy", "condition": "Good", "received_on": "2020-01-31", "once": "k"}


def send(client, address, form):
    """As a browser sends a form with no file."""
    return client.post(address, urlencode(form), content_type="application/x-www-form-urlencoded")


def test_a_form_sent_twice_counts_once_but_edited_or_from_someone_else_it_counts_again(lab):
    client = browser(lab.technician)
    first, second = (send(client, "/requests/new/", FORM) for _ in range(2))
    assert (first["Location"], Request.objects.count()) == (second["Location"], 1)

    send(client, "/requests/new/", FORM | {"colourways": "Red"})
    send(browser(lab.hire("other", "technician")), "/requests/new/", FORM)
    assert Request.objects.count() == 3


def test_neither_a_refusal_nor_a_secret_nor_a_strangers_request_is_kept(lab):
    assert send(browser(lab.technician), "/requests/new/", FORM | {"name": ""}).status_code == 400
    assert "tenter_" in send(browser(lab.technician), "/account/", {"name": "Script", "once": "k"}).text
    user = {"username": "new", "name": "New", "roles": []}
    assert api(lab.manager).post("/api/v1/users/", user, headers={"Idempotency-Key": "k"}).status_code == 201
    send(browser(), "/requests/new/", FORM)

    assert not Receipt.objects.exists()
