"""One-time links. No one is ever handed a password: each person chooses their own at a link."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from lims.lab.models import Lab, User
from lims.refusals import Forbidden


def set_up_path() -> str:
    return reverse("set-up", args=[_set_up_code()])


def check_set_up_code(code: str) -> None:
    if Lab.objects.exists() or not constant_time_compare(code, _set_up_code()):
        raise Forbidden(
            "This set-up link is wrong or has been used. Sign in, or use the link that the server printed."
        )


def _set_up_code() -> str:
    return salted_hmac(__name__, "set-up", algorithm="sha256").hexdigest()[:32]


def password_code(user: User) -> str:
    """Good for three days, and only until the password changes."""
    return f"{user.pk}-{default_token_generator.make_token(user)}"


def password_path(code: str) -> str:
    return reverse("choose-password", args=[code])


def owner_of(code: str) -> User:
    pk, _, token = code.partition("-")
    user = User.objects.filter(pk=pk, is_active=True).first() if pk.isascii() and pk.isdigit() else None
    if user is None or not default_token_generator.check_token(user, token):
        raise Forbidden("This link has expired or has been used. Ask a manager for a new one.")
    return user
