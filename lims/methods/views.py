from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lims.lab.requests import SignedIn
from lims.methods import services
from lims.methods.forms import SettingsForm
from lims.methods.models import Method
from lims.methods.queries import current_methods


def methods(request: SignedIn) -> HttpResponse:
    return render(request, "methods/methods.html", {"methods": current_methods()})


def method(request: SignedIn, pk: int) -> HttpResponse:
    shown = get_object_or_404(Method, pk=pk)
    form = SettingsForm(request, shown)
    if form.is_valid():
        with form.showing_refusals():
            values = form.pick(list(services.SETTINGS))
            adjusted = services.adjust_method(request.user, shown, values, **form.pick(["reason", "seen"]))
            messages.success(request, f"New tests will use version {adjusted.version}.")
            return redirect(adjusted)
    versions = Method.objects.filter(code=shown.code).order_by("-version")
    context = {"method": shown, "definition": shown.definition, "versions": versions, "form": form}
    return render(request, "methods/method.html", context, status=form.status)
