from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lims.files.queries import download
from lims.lab import forms, links, services
from lims.lab.models import Lab, Role, Token, User
from lims.lab.requests import SignedIn
from lims.pages.forms import form_page
from lims.receipts.middleware import without_receipt


class SignIn(LoginView):
    template_name = "lab/sign_in.html"
    form_class = forms.SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        # The demo's password is made at first start, and shown only at the machine that runs it.
        password = settings.FOLDER.demo_password
        if password.exists() and ip_address(self.request.META["REMOTE_ADDR"]).is_loopback:
            users = User.objects.filter(is_active=True, name__startswith="Demo ").order_by("pk")
            context |= {"demo_password": password.read_text(), "demo_users": users}
        return super().get_context_data(**context)


@login_not_required
def set_up(request: HttpRequest, code: str) -> HttpResponse:
    links.check_set_up_code(code)
    form = forms.SetUpForm(request)
    if form.is_valid():
        with form.showing_refusals():
            lab = Lab(name=form.cleaned_data["lab_name"], **form.pick(["address", "time_zone"]))
            auth.login(request, services.set_up(lab, **form.pick(["username", "name", "password", "roles"])))
            return redirect("queue")
    return form_page(
        request,
        form,
        "Set up your lab",
        "Create the lab",
        lead="You can change all of this later but your username.",
    )


@login_not_required
def choose_password(request: HttpRequest, code: str) -> HttpResponse:
    user = links.owner_of(code)
    form = forms.NewPasswordForm(request)
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, services.choose_password(code, form.cleaned_data["password"]))
            return redirect("queue")
    lead = f"You are {user.name}, and you sign in as {user.username}."
    return form_page(request, form, "Choose your password", "Save and sign in", lead=lead)


def lab(request: SignedIn) -> HttpResponse:
    form = forms.LabForm(request, request.lab)
    by = request.user.require(Role.MANAGER)
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            services.edit_lab(by, **form.edit())
            if (logo := form.cleaned_data["logo"]) or form.cleaned_data.get("remove_logo"):
                services.set_logo(by, logo.read() if logo else None)
            messages.success(request, "The lab's settings are saved.")
            return redirect("lab")
    return render(request, "lab/lab.html", {"form": form}, status=form.status)


def logo(request: SignedIn) -> FileResponse:
    if request.lab.logo is None:
        raise Http404
    return download(request.lab.logo, "image/png")


def users(request: SignedIn) -> HttpResponse:
    request.user.require(Role.MANAGER)
    return render(request, "lab/users.html", {"people": User.objects.order_by("-is_active", "name")})


def add_user(request: SignedIn) -> HttpResponse:
    by = request.user.require(Role.MANAGER)
    form = forms.NewUserForm(request)
    if form.is_valid():
        with form.showing_refusals():
            return _password_link(request, services.add_user(by, **form.cleaned_data))
    return form_page(
        request, form, "Add a person", "Add", lead="You will get a link at which they choose a password."
    )


def user(request: SignedIn, pk: int) -> HttpResponse:
    by = request.user.require(Role.MANAGER)
    person = get_object_or_404(User, pk=pk)
    form = forms.UserForm(request, person)
    if form.is_valid():
        with form.showing_refusals():
            services.edit_user(by, person, **form.edit())
            messages.success(request, f"{person.name} is saved.")
            return redirect("users" if by != person or person.holds(Role.MANAGER) else "queue")
    context = {"form": form, "person": person, "tokens": person.tokens.filter(revoked=False)}
    return render(request, "lab/user.html", context, status=form.status)


@require_POST
def password_link(request: SignedIn, pk: int) -> HttpResponse:
    return _password_link(request, get_object_or_404(User, pk=pk))


def _password_link(request: SignedIn, person: User) -> HttpResponse:
    path = links.password_path(services.issue_password_code(request.user, person))
    context = {"person": person, "link": request.build_absolute_uri(path)}
    return without_receipt(render(request, "lab/password_link.html", context))


def account(request: SignedIn) -> HttpResponse:
    form, secret = forms.TokenForm(request), None
    if form.is_valid():
        with form.showing_refusals():
            _, secret = services.create_token(request.user, form.cleaned_data["name"])
            form = forms.TokenForm(request, bind=False)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.filter(revoked=False)}
    return without_receipt(render(request, "lab/account.html", context, status=form.status))


def change_password(request: SignedIn) -> HttpResponse:
    form = forms.ChangePasswordForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.change_password(request.user, **form.pick(["current", "password"]))
            auth.update_session_auth_hash(request, request.user)
            messages.success(request, "Your password is changed.")
            return redirect("account")
    return form_page(request, form, "Change your password", "Change")


@require_POST
def revoke_token(request: SignedIn, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    services.revoke_token(request.user, token)
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("account" if token.user == request.user else token.user)
