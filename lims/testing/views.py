from collections.abc import Callable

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
from lims.testing.forms import CountForm, OrderForm, WorksheetForm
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
    form = WorksheetForm(request, sheet)
    if form.is_valid() and _save(request, test, form):
        # What was typed is saved by now, even if the next step is refused.
        step = request.POST.get("step")
        with flashing_refusals(request):
            if step == "stage":
                services.add_stage(request.user, test, form.cleaned_data["count"])
                return redirect(f"{test.get_absolute_url()}#next-inspection")
            if step == "submit":
                services.submit(request.user, test)
            messages.success(request, f"{test} is {'submitted' if step == 'submit' else 'saved'}.")
        return redirect(test)
    return render(request, "testing/worksheet.html", context | {"form": form}, status=form.status)


def _save(request: SignedIn, test: Test, form: WorksheetForm) -> bool:
    with form.showing_refusals(), transaction.atomic():
        details = form.pick(["reason", "seen"])
        services.record_conditions(
            request.user, test, form.pick(form.keys), **details, **form.pick(services.NOTES)
        )
        if "machine" in form.data:
            services.use_machine(request.user, test, form.cleaned_data.get("machine"), details["seen"])
        services.enter_values(request.user, test, form.by_cell(), **details)
        return True
    test.refresh_from_db()  # The refused write may have changed it in memory.
    return False


def step_page(
    service: Callable[..., Test | None], form_class: type[Form], *, title: str, button: str, lead: str = ""
) -> Callable[[SignedIn, int], HttpResponse]:
    """A view that asks for what `service(user, test, …)` needs. It goes on to the test returned, if any."""

    def view(request: SignedIn, pk: int) -> HttpResponse:
        test, form = get_object_or_404(tests(), pk=pk), form_class(request)
        if form.is_valid():
            with form.showing_refusals():
                return redirect(service(request.user, test, **form.cleaned_data) or test)
        return form_page(request, form, title.format(test=test), button, back=test, lead=lead)

    return view


correct_count = step_page(
    services.correct_last_stage, CountForm, title="Correct the last count of {test}", button="Save"
)
cancel = step_page(
    services.cancel,
    ReasonForm,
    title="Cancel {test}",
    button="Cancel the test",
    lead="Its readings stay on record, but it can never be reported.",
)
stand_down = step_page(
    blind.stand_down,
    Form,
    title="Show the values of {test}",
    button="Show the values",
    lead="After this you cannot grade this panel, or change a grade that you gave. The trail records it.",
)


@require_POST
def retry_job(request: SignedIn, pk: int, job: int) -> HttpResponse:
    test = get_object_or_404(Test, pk=pk)
    with flashing_refusals(request):
        retry(request.user, get_object_or_404(Job, pk=job, subject=test.key))
    return redirect(test)
