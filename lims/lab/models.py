from functools import cache
from typing import ClassVar, Self
from zoneinfo import available_timezones

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import check_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse

from lims.audit.models import Record, RecordQuerySet
from lims.files.models import StoredFile
from lims.refusals import Forbidden


class Role(models.TextChoices):
    TECHNICIAN = "technician"
    ASSESSOR = "assessor"
    REVIEWER = "reviewer"
    SIGNATORY = "signatory"
    MANAGER = "manager"


@cache
def time_zones() -> list[tuple[str, str]]:
    return [
        (name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})
    ]


class Lab(Record):
    """The one row that describes this lab."""

    name = models.CharField("lab name", max_length=200)
    address = models.TextField(
        max_length=500,
        validators=[MaxLengthValidator(500)],
        help_text="Reports give it as the place of testing.",
    )
    time_zone = models.CharField(max_length=64, choices=time_zones, default="UTC")
    logo = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    independent_review = models.BooleanField(
        default=True,
        help_text="No one may verify a test that they worked on. If this is off, reports say so.",
    )
    demo = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lab")


class UserManager(BaseUserManager["User"]):
    def get_queryset(self) -> RecordQuerySet["User"]:
        return RecordQuerySet(self.model, using=self._db)

    def get_by_natural_key(self, username: str | None) -> "User":
        # Tablets capitalise the first letter typed.
        return self.get(username=User.normalize_username(username or ""))


class User(Record, AbstractBaseUser):
    username = models.CharField(max_length=60, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField(
        "full name", max_length=120, help_text="As it appears in the trail and on reports."
    )
    roles = models.JSONField(default=list, blank=True)
    is_active = models.BooleanField("may sign in", default=True)
    last_login = None

    USERNAME_FIELD = "username"
    secret_fields = ("password",)

    objects: ClassVar[UserManager] = UserManager()  # type: ignore[assignment]

    def __str__(self) -> str:
        return f"{self.name} ({self.username})"

    def get_absolute_url(self) -> str:
        return reverse("user", args=[self.pk])

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username.strip()).lower()

    def clean(self) -> None:
        super().clean()
        if unknown := [role for role in self.roles if role not in Role.values]:
            raise ValidationError({"roles": f"There is no role “{unknown[0]}”."})
        self.roles = [role for role in Role.values if role in self.roles]

    def check_password(self, raw_password: str) -> bool:
        """Without Django's re-hashing on sign-in, which would be a write outside the trail."""
        return check_password(raw_password, self.password)

    def holds(self, *roles: Role) -> bool:
        return self.is_active and any(role in self.roles for role in roles)

    def require(self, *roles: Role) -> Self:
        if not self.holds(*roles):
            raise Forbidden(f"This needs the role of {' or '.join(roles)}. A manager can give it to you.")
        return self


class Token(Record):
    """Lets a program act as its user. Only a hash of the secret is kept."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What will use it.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    secret_fields = ("digest",)

    def __str__(self) -> str:
        return self.name

    @property
    def subject(self) -> str:
        return User.key_of(self.user_id)
