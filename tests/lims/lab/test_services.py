import pytest

from lims.lab import services
from lims.refusals import Conflict, Forbidden, Refused
from tests.lims.staff import api, browser
from tests.served import PASSWORD


def test_a_new_user_has_no_password_until_they_use_their_link_which_works_once(lab):
    user = services.add_user(lab.manager, username="New", name="New", roles=[])
    code = services.issue_password_code(lab.manager, user)
    assert not user.has_usable_password()

    with pytest.raises(Refused, match="too common"):
        services.choose_password(code, "password123")
    services.choose_password(code, PASSWORD)
    assert browser().login(username="NEW", password=PASSWORD)
    with pytest.raises(Forbidden, match="has been used"):
        services.choose_password(code, "another long phrase")


def test_the_last_manager_cannot_step_down(lab):
    for change in ({"roles": ["technician"]}, {"is_active": False}):
        with pytest.raises(Conflict, match="no manager"):
            services.edit_user(lab.manager, lab.manager, change)
        lab.manager.refresh_from_db()


def test_a_token_stops_with_its_revocation_or_its_user(lab):
    revoked, stopped, session = api(lab.reviewer), api(lab.technician), browser(lab.technician)
    assert revoked.delete(f"/api/v1/tokens/{lab.reviewer.tokens.get().pk}/").status_code == 204
    services.edit_user(lab.manager, lab.technician, {"is_active": False})

    assert [client.get("/api/v1/samples/").status_code for client in (revoked, stopped)] == [401, 401]
    assert session.get("/").url.startswith("/sign-in/")


@pytest.mark.parametrize("content", [b"", b"<svg/>", b"\x89PNG\r\n\x1a\n cut off"])
def test_a_logo_that_is_no_picture_is_refused(lab, content):
    with pytest.raises(Refused, match="not a whole PNG"):
        services.set_logo(lab.manager, content)


def test_times_are_shown_in_the_labs_zone(lab, test):
    services.edit_lab(lab.manager, {"time_zone": "Asia/Kolkata"})
    assert " IST</time>" in browser(lab.reviewer).get(f"/history/{test.key}/").text
