from typing import Any

from django.contrib.auth import authenticate
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, mixins, parsers, permissions, serializers, views, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from lims.lab import links, services
from lims.lab.models import Lab, Role, Token, User
from lims.lab.requests import Call
from lims.receipts.middleware import without_receipt
from lims.rest import Input, ModelSerializer, edit_of, edit_schema, parsed


def roles_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(Role.choices), **options)


class LabSerializer(ModelSerializer):
    time_zone = serializers.CharField(help_text="An IANA name, such as Europe/Warsaw.")

    class Meta:
        model = Lab
        fields = ["id", *services.LAB_FIELDS, "demo"]


class LogoSerializer(Input):
    logo = serializers.FileField()


class UserSerializer(ModelSerializer):
    roles = roles_field()

    class Meta:
        model = User
        fields = ["id", "username", *services.USER_FIELDS]


class NewUserSerializer(Input):
    username = serializers.CharField()
    name = serializers.CharField()
    roles = roles_field()


class InvitedUserSerializer(UserSerializer):
    password_code = serializers.CharField(help_text="For `POST /passwords/`. It works once, for three days.")
    password_link = serializers.URLField(help_text="The page that does the same.")

    class Meta(UserSerializer.Meta):
        fields = [*UserSerializer.Meta.fields, "password_code", "password_link"]


class PasswordSerializer(Input):
    code = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


class TokenSerializer(ModelSerializer):
    token = serializers.CharField(
        required=False, help_text="The secret. It is given once, when the token is made."
    )

    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "revoked", "token"]


class NewTokenSerializer(Input):
    username = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False, max_length=1000)
    name = serializers.CharField(help_text="What will use it.")


LabEdit = edit_schema(Lab, services.LAB_FIELDS, time_zone=serializers.CharField())
UserEdit = edit_schema(User, services.USER_FIELDS, roles=roles_field())


class LabView(views.APIView):
    @extend_schema(responses=LabSerializer)
    def get(self, request: Call) -> Response:
        """The lab's settings."""
        return Response(LabSerializer(Lab.objects.get()).data)

    @extend_schema(request=LabEdit, responses=LabSerializer)
    def patch(self, request: Call) -> Response:
        """Change the lab's settings. Manager."""
        return Response(LabSerializer(services.edit_lab(request.user, **edit_of(LabEdit, request))).data)


class LogoView(views.APIView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=LogoSerializer, responses={204: None})
    def post(self, request: Call) -> Response:
        """Set the logo that heads reports. Manager."""
        services.set_logo(request.user, parsed(LogoSerializer, request)["logo"].read())
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Call) -> Response:
        """Remove the logo. Manager."""
        services.set_logo(request.user, None)
        return Response(status=204)


class Users(viewsets.ReadOnlyModelViewSet[User]):
    """The lab's people. Manager."""

    request: Call
    queryset = User.objects.all()
    serializer_class = UserSerializer

    def filter_queryset(self, queryset: Any) -> Any:
        self.request.user.require(Role.MANAGER)
        return queryset

    @action(detail=False)
    def me(self, request: Call) -> Response:
        """Whoever is calling."""
        return Response(UserSerializer(request.user).data)

    @extend_schema(request=NewUserSerializer, responses={201: InvitedUserSerializer})
    def create(self, request: Call) -> Response:
        """Add a person, who then chooses a password with the code in the answer. Manager."""
        return self._invite(services.add_user(request.user, **parsed(NewUserSerializer, request)), 201)

    @extend_schema(request=UserEdit)
    def partial_update(self, request: Call, pk: str) -> Response:
        """Change a person's name or roles, or stop them signing in. Manager."""
        user = services.edit_user(request.user, self.get_object(), **edit_of(UserEdit, request))
        return Response(UserSerializer(user).data)

    @extend_schema(request=None, responses=InvitedUserSerializer)
    @action(detail=True, methods=["post"], url_path="password-link")
    def password_link(self, request: Call, pk: str) -> Response:
        """A new code for someone who has forgotten their password. Manager."""
        return self._invite(self.get_object(), 200)

    def _invite(self, user: User, status: int) -> Response:
        code = services.issue_password_code(self.request.user, user)
        link = self.request.build_absolute_uri(links.password_path(code))
        body = {**UserSerializer(user).data, "password_code": code, "password_link": link}
        return without_receipt(Response(body, status=status))


class Passwords(views.APIView):
    permission_classes = [permissions.AllowAny]

    @extend_schema(request=PasswordSerializer, responses=UserSerializer, auth=[])
    def post(self, request: Call) -> Response:
        """Choose a password with a one-time code."""
        return Response(UserSerializer(services.choose_password(**parsed(PasswordSerializer, request))).data)


class Tokens(mixins.ListModelMixin, viewsets.GenericViewSet[Token]):
    """Your API tokens."""

    request: Call
    queryset = Token.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return self.request.user.tokens.all()

    def get_permissions(self) -> Any:
        return [] if self.action == "create" else super().get_permissions()

    @extend_schema(request=NewTokenSerializer, responses={201: TokenSerializer}, auth=[])
    def create(self, request: Call) -> Response:
        """Trade a username and password for a token."""
        given = parsed(NewTokenSerializer, request)
        user = authenticate(username=given["username"], password=given["password"])
        if not isinstance(user, User):
            raise exceptions.AuthenticationFailed("The username or password is wrong.")
        token, secret = services.create_token(user, given["name"])
        return without_receipt(Response({**TokenSerializer(token).data, "token": secret}, status=201))

    @extend_schema(responses={204: None})
    def destroy(self, request: Call, pk: str) -> Response:
        """Revoke a token."""
        services.revoke_token(request.user, self.get_object())
        return Response(status=204)
