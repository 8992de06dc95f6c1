import secrets
from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from PIL import Image, ImageOps

from lims.audit.stale import Seen
from lims.audit.trail import audited
from lims.files.services import store
from lims.lab import links
from lims.lab.models import Lab, Role, Token, User
from lims.refusals import Conflict, Forbidden, Refused

LAB_FIELDS = ("name", "address", "time_zone", "independent_review")
USER_FIELDS = ("name", "roles", "is_active")
LOGO_BOX = (900, 300)
MAX_LOGO_PIXELS = 25_000_000


def set_up(lab: Lab, *, username: str, name: str, password: str, roles: Sequence[str]) -> User:
    """Found the lab, with its first manager."""
    manager = User(username=username, name=name, roles=[*roles, Role.MANAGER], password=_hashed(password))
    with audited(None, "Set up the lab") as trail:
        if Lab.objects.exists():
            raise Conflict("This lab is already set up. Sign in.")
        trail.create(lab)
        return trail.create(manager)


def edit_lab(by: User, values: Mapping[str, Any], reason: str = "", seen: Seen = None) -> Lab:
    with audited(by.require(Role.MANAGER), "Changed the lab's settings", reason) as trail:
        lab = Lab.objects.get()
        trail.revise(lab, values, seen)
    return lab


def set_logo(by: User, picture: bytes | None) -> Lab:
    """None removes it."""
    by.require(Role.MANAGER)
    png = None if picture is None else _as_png(picture)
    with audited(by, "Changed the lab's logo") as trail:
        lab = Lab.objects.get()
        trail.update(lab, logo=store(trail, "logo.png", png) if png else None)
    return lab


def add_user(by: User, *, username: str, name: str, roles: Sequence[str]) -> User:
    """They cannot sign in until they have chosen a password at their link."""
    user = User(
        username=User.normalize_username(username), name=name, roles=list(roles), password=make_password(None)
    )
    with audited(by.require(Role.MANAGER), "Added a user") as trail:
        if User.objects.filter(username=user.username).exists():
            raise Refused(f"The username {user.username} is taken.", "username")
        return trail.create(user)


def edit_user(by: User, user: User, values: Mapping[str, Any], reason: str = "", seen: Seen = None) -> User:
    with audited(by.require(Role.MANAGER), "Changed a user", reason) as trail:
        trail.revise(user, values, seen)
        if not any(other.holds(Role.MANAGER) for other in User.objects.all()):
            raise Conflict("The lab would be left with no manager. Make someone else a manager first.")
    return user


def issue_password_code(by: User | None, user: User) -> str:
    """`by` is None at the server's command line, which is the way back in for a lab's only manager."""
    with audited(by and by.require(Role.MANAGER), "Issued a link to choose a password") as trail:
        if not user.is_active:
            raise Conflict(f"{user} may not sign in, so a link would be of no use.")
        trail.note(user.key, str(user))
    return links.password_code(user)


def choose_password(code: str, password: str) -> User:
    user, hashed = links.owner_of(code), _hashed(password)
    with audited(user, "Chose a password") as trail:
        user = links.owner_of(code)  # Again under the lock: the link works once.
        trail.update(user, password=hashed)
    return user


def change_password(by: User, *, current: str, password: str) -> None:
    confirm_password(by, current, "current")
    hashed = _hashed(password)
    with audited(by, "Changed their password") as trail:
        by.refresh_from_db()
        trail.update(by, password=hashed)


def confirm_password(user: User, password: str, field: str = "password") -> None:
    if not user.check_password(password):
        raise Forbidden("That is not your password.", field)


def create_token(by: User, name: str) -> tuple[Token, str]:
    """The token and its secret, which cannot be shown again."""
    secret = f"tenter_{secrets.token_urlsafe(32)}"
    with audited(by, "Made an API token") as trail:
        if by.tokens.filter(name=name, revoked=False).exists():
            raise Refused(
                f"You already have a token named “{name}”. Revoke it, or choose another name.", "name"
            )
        return trail.create(
            Token(user=by, name=name, digest=token_digest(secret), created_at=trail.now)
        ), secret


def revoke_token(by: User, token: Token) -> None:
    if token.user_id != by.pk:
        by.require(Role.MANAGER)
    with audited(by, "Revoked an API token") as trail:
        token.refresh_from_db()
        trail.update(token, revoked=True)


def token_digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _hashed(password: str) -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), "password") from None
    return make_password(password)


def _as_png(picture: bytes) -> bytes:
    """Redrawn, so that whatever is stored is sure to print."""
    try:
        with Image.open(BytesIO(picture), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            if image.width * image.height > MAX_LOGO_PIXELS:
                raise Image.DecompressionBombError
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refused(f"A logo can have at most {MAX_LOGO_PIXELS:,} pixels.", "logo") from None
    except (OSError, SyntaxError, ValueError):
        raise Refused("That file is not a whole PNG, JPEG, WebP or GIF picture.", "logo") from None
    logo.thumbnail(LOGO_BOX)
    png = BytesIO()
    logo.save(png, "PNG", icc_profile=None)
    return png.getvalue()
