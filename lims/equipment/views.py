"""Pages that change an equipment record. The page that shows one is in `lims.bench`."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from lims.certificates import public_part
from lims.equipment import plots, services
from lims.equipment.forms import CheckForm, NewEquipmentForm
from lims.equipment.models import Equipment
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import EditForm, form_page
from lims.pages.plots import svg_response
from lims.receipts.middleware import without_receipt

EXAMPLES = {
    "spectrophotometer": "adapter = 'xrite-i7'\nfolder = 'C:\\Exports'",
    "camera": "adapter = 'nikon-d7200'",
    "oct": "adapter = 'spark-oct'\nfolder = 'C:\\Scans'",
    "balance": "adapter = 'mt-sics'\nport = 'COM3'",
    "hygrometer": "adapter = 'fluke-1620'\nresource = 'ASRL4::INSTR'",
}
CHARTED_CHECKS = 60
CHARTED_CLIMATE = timedelta(days=7)


def add(request: SignedIn) -> HttpResponse:
    by, form = request.user.require(Role.MANAGER), NewEquipmentForm(request)
    if form.is_valid():
        with form.showing_refusals():
            return redirect("edit-equipment", services.add_equipment(by, Equipment(**form.cleaned_data)).pk)
    return form_page(request, form, "Add equipment", "Add", lead="Its calibration and checks come next.")


def edit(request: SignedIn, pk: int) -> HttpResponse:
    by, equipment = request.user.require(Role.MANAGER), get_object_or_404(Equipment, pk=pk)
    title = f"Settings of {equipment}"
    form = EditForm(request, equipment, [*services.FIELDS, *services.SETTINGS.get(equipment.kind, ())])
    if form.is_valid():
        with form.showing_refusals():
            services.edit_equipment(by, equipment, **form.edit())
            return redirect(equipment)
    return form_page(request, form, title, "Save", back=equipment)


def check(request: SignedIn, pk: int) -> HttpResponse:
    equipment, form = get_object_or_404(Equipment, pk=pk), CheckForm(request)
    form.fields["value"].label = equipment.check_name
    if form.is_valid():
        with form.showing_refusals():
            made = services.record_check(request.user, equipment, **form.cleaned_data)
            if not made.passed:
                return redirect("affected", made.pk)
            messages.success(request, f"{equipment} passed its check.")
            return redirect(equipment)
    return form_page(request, form, f"Check {equipment}", "Record", back=equipment)


@require_POST
def token(request: SignedIn, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    if "revoke" in request.POST:
        services.revoke_token(request.user, equipment)
        messages.success(request, "The agent's token no longer works.")
        return redirect(equipment)
    context = {"equipment": equipment, "secret": services.issue_token(request.user, equipment)}
    context["example"] = EXAMPLES[equipment.kind]
    context["server"] = request.build_absolute_uri("/").rstrip("/")
    return without_receipt(render(request, "equipment/token.html", context))


def certificate(request: SignedIn) -> HttpResponse:
    """For an agent on another PC to trust."""
    if not settings.TLS_CERTIFICATE:
        raise Http404
    saved_as = {"Content-Disposition": 'attachment; filename="tenter.pem"'}
    return HttpResponse(public_part(settings.TLS_CERTIFICATE), "application/x-pem-file", headers=saved_as)


def control_chart(request: SignedIn, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    checks = list(equipment.checks.filter(name=equipment.check_name).order_by("-at")[:CHARTED_CHECKS])
    if not checks:
        raise Http404
    return svg_response(plots.control_chart(checks[::-1]))


def climate_plot(request: SignedIn, pk: int) -> HttpResponse:
    log = get_object_or_404(Equipment, pk=pk).climate.filter(at__gt=timezone.now() - CHARTED_CLIMATE)
    return svg_response(plots.climate_plot(list(log.order_by("at").defer("original"))))
