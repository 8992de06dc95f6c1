from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm

from lims.lab.models import Lab, Role, Token, User
from lims.lab.services import LAB_FIELDS, USER_FIELDS
from lims.pages.forms import EditForm, Form, fields_of

DUTIES = {
    Role.TECHNICIAN: "registers samples and runs tests",
    Role.ASSESSOR: "grades on blind panels",
    Role.REVIEWER: "accepts results and verifies tests",
    Role.SIGNATORY: "signs and issues reports",
    Role.MANAGER: "manages people, methods and settings",
}


def roles_field(**options: Any) -> forms.Field:
    choices = [(role.value, f"{role.label}: {duty}") for role, duty in DUTIES.items()]
    return forms.MultipleChoiceField(
        choices=choices, widget=forms.CheckboxSelectMultiple, required=False, **options
    )


def password_field(label: str, autocomplete: str, help_text: str = "") -> forms.Field:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text, max_length=1000)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The username or password is wrong.",
    }


class NewPasswordForm(Form):
    password = password_field("New password", "new-password", "At least 10 characters.")
    again = password_field("The same again", "new-password")

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


class ChangePasswordForm(NewPasswordForm):
    current = password_field("Current password", "current-password")
    field_order = ["current"]


class NewUserForm(Form):
    name = fields_of(User, ["name"])["name"]
    username = fields_of(User, ["username"])["username"]
    roles = roles_field()


class SetUpForm(NewPasswordForm, NewUserForm):
    lab_name = fields_of(Lab, ["name"])["name"]
    address = fields_of(Lab, ["address"])["address"]
    time_zone = fields_of(Lab, ["time_zone"])["time_zone"]
    roles = roles_field(
        label="Your roles", initial=Role.values, help_text="The first user is always a manager."
    )
    field_order = ["lab_name", "address", "time_zone", "name", "username", "password", "again", "roles"]


class UserForm(EditForm):
    roles = roles_field()

    def __init__(self, request: Any, user: User) -> None:
        super().__init__(request, user, USER_FIELDS)


class LabForm(EditForm):
    logo = forms.FileField(required=False, help_text="PNG or JPEG. It heads each report.")
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)

    def __init__(self, request: Any, lab: Lab) -> None:
        super().__init__(request, lab, LAB_FIELDS)
        if not lab.logo_id:
            del self.fields["remove_logo"]


class TokenForm(Form):
    name = fields_of(Token, ["name"])["name"]
