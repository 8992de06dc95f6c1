from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from lims.lab.models import Token, User
from lims.lab.services import token_digest


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.filter(revoked=False, user__is_active=True).select_related("user")
        if token := tokens.filter(digest=token_digest(key)).first():
            return token.user, token
        raise exceptions.AuthenticationFailed(
            "This token is unknown or revoked, or its user may not sign in."
        )


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
