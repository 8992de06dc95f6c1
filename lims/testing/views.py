from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lims.jobs.live import live
from lims.jobs.models import Job
from lims.jobs.services import retry
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import Form, ReasonForm, flashing_refusals, form_page
from lims.refusals import Refused
from lims.samples.models import Sample
from lims.testing import blind, services
from lims.testing.forms import ConditionsForm, CountForm, OrderForm, ValuesForm
from lims.testing.models import Test
from lims.testing.queries import sheet_for, tests


def order(request: SignedIn, pk: int) -> HttpResponse:
    by, sample = request.user.require(Role.TECHNICIAN), get_object_or_404(Sample, pk=pk)
    form = OrderForm(request)
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            if not form.orders():
                raise Refused("Tick at least one test.")
            for method, conditions in form.orders():
                services.order_tests(by, [sample], method, conditions)
            return redirect(sample)
    return render(request, "testing/order.html", {"form": form, "sample": sample}, status=form.status)


@live
def worksheet(request: SignedIn, pk: int) -> HttpResponse:
    test = get_object_or_404(tests(), pk=pk)
    sheet = sheet_for(request.user, test)
    context = {
        "sheet": sheet,
        "test": test,
        "working": test.at_the_bench and request.user.holds(Role.TECHNICIAN),
    }
    if request.htmx:
        return render(request, "testing/worksheet_live.html", context)
    step = request.POST.get("step")
    conditions = ConditionsForm(request, test, bind=step in ("conditions", "submit"))
    values = ValuesForm(request, sheet, bind=step in ("values", "stage"))
    if conditions.is_valid():
        with conditions.showing_refusals():
            notes = conditions.pick([*services.NOTES, "seen"])
            services.record_conditions(request.user, test, conditions.pick(conditions.keys), **notes)
            # What was typed is saved even if the test cannot be submitted yet.
            if step == "submit":
                with flashing_refusals(request):
                    services.submit(request.user, test)
                    messages.success(request, f"{test} is submitted.")
            else:
                messages.success(request, "The conditions are saved.")
            return redirect(test)
    if values.is_valid():
        with values.showing_refusals(), transaction.atomic():
            services.enter_values(request.user, test, values.by_cell(), **values.pick(["reason", "seen"]))
            if step == "stage":
                services.add_stage(request.user, test, values.cleaned_data["count"])
            return redirect(f"{test.get_absolute_url()}#values-end")
    test.refresh_from_db()  # A refused write may have changed it in memory.
    context |= {"conditions": conditions, "values": values}
    return render(request, "testing/worksheet.html", context, status=max(conditions.status, values.status))


def correct_count(request: SignedIn, pk: int) -> HttpResponse:
    test, form = get_object_or_404(tests(), pk=pk), CountForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.correct_last_stage(request.user, test, **form.cleaned_data)
            return redirect(test)
    return form_page(request, form, "Correct the count of the last inspection", "Save", back=test)


def cancel(request: SignedIn, pk: int) -> HttpResponse:
    test, form = get_object_or_404(tests(), pk=pk), ReasonForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.cancel(request.user, test, **form.cleaned_data)
            return redirect(test.sample)
    lead = "Its readings stay on record, but it can never be reported."
    return form_page(request, form, f"Cancel {test}", "Cancel the test", back=test, lead=lead)


def stand_down(request: SignedIn, pk: int) -> HttpResponse:
    test = get_object_or_404(tests(), pk=pk)
    if request.method == "POST":
        blind.stand_down(request.user, test)
        return redirect(test)
    lead = "After this you cannot grade this panel, or change a grade that you gave. The trail records it."
    return form_page(
        request, Form(request), f"Show the values of {test}", "Show the values", back=test, lead=lead
    )


@require_POST
def retry_job(request: SignedIn, pk: int, job: int) -> HttpResponse:
    test = get_object_or_404(Test, pk=pk)
    with flashing_refusals(request):
        retry(request.user, get_object_or_404(Job, pk=job, subject=test.key))
    return redirect(test)
